import { Play } from "lucide-react";
import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { ModelTrial } from "@/lib/gate/try-model-call";
import { VerdictBadge } from "../labels";
import { RuleOutcomes } from "../rule-outcomes";
import { NameOptions } from "./tester";

interface ModelTesterProps {
  agents: string[];
  tryModelCall: Action<ModelTrial>;
  /** The unsaved rule to put in force. */
  draft: { rule: string };
}

export function ModelTester({ agents, tryModelCall, draft }: ModelTesterProps) {
  const [tried, setTried] = useState<{ rule: string; trial: ModelTrial }>();
  const trial = tried?.rule === draft.rule ? tried.trial : undefined;

  return (
    <div onChange={() => setTried(undefined)} className="flex flex-col gap-4">
      <Form
        action={tryModelCall}
        values={{ draft }}
        toInput={readSample}
        onSuccess={(result) => setTried({ rule: draft.rule, trial: result })}
        className="gap-3"
      >
        <div className="grid grid-cols-2 gap-3">
          <Field label="Agent" name="agent">
            <Select>
              <NameOptions names={agents} />
            </Select>
          </Field>
          <Field label="Model" name="model">
            <Input placeholder="main/large" autoCapitalize="none" required />
          </Field>
          <Field label="The user’s text" name="userText" className="col-span-2">
            <Textarea />
          </Field>
          <Field label="Declared tools" name="tools" className="col-span-2">
            <Input placeholder="search, shell" autoCapitalize="none" />
          </Field>
          <Field label="Output limit" name="maxTokens">
            <Input type="number" min={1} />
          </Field>
          <Field label="Subject" name="subject">
            <Input />
          </Field>
        </div>
        <SubmitButton variant="secondary">
          <Play aria-hidden />
          Test the call
        </SubmitButton>
      </Form>
      <section aria-label="Explanation" aria-live="polite" className="flex flex-col gap-3 empty:hidden">
        {trial && (
          <>
            <p>
              <VerdictBadge verdict={trial.verdict} />
            </p>
            {trial.refusal && <Notice title="No rule sees this call">{trial.refusal}</Notice>}
            <RuleOutcomes outcomes={trial.rules} linked={false} />
          </>
        )}
      </section>
    </div>
  );
}

function readSample(data: FormData): object {
  const { tools, maxTokens, subject, ...fields } = Object.fromEntries(data);
  return {
    ...fields,
    tools: String(tools).match(/[^\s,]+/g) ?? [],
    maxTokens: maxTokens ? Number(maxTokens) : undefined,
    subject: subject || undefined,
  };
}
