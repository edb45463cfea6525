"use client";

import { useRouter } from "next/navigation";
import { useMemo, useState } from "react";
import { locate } from "@/components/catalog/schema/overlay-json";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { CodeEditor } from "@/components/ui/code-editor";
import { Field, Input } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { useReview } from "@/components/ui/use-review";
import type { ContractReview } from "@/lib/llm/contracts/review";
import { MOST_RETRIES } from "@/lib/models/names";
import { contractPath } from "../paths";
import { ContractFindings, ProviderFit } from "./contract-findings";
import { SampleReply } from "./sample-reply";

interface ContractEditorProps {
  /** A new contract has no name yet, and is based on version 0. */
  start: { name?: string; schema: string; retries: number; basedOn: number };
  firstReview: ContractReview;
  actions: {
    review: Action<ContractReview>;
    fix: Action<string>;
    trySample: Action<string | null>;
    save: Action<{ id: string; version: number }>;
  };
  readOnly?: boolean;
}

export function ContractEditor({ start, firstReview, actions, readOnly = false }: ContractEditorProps) {
  const router = useRouter();
  const hydrated = useHydrated();
  const [schema, setSchema] = useState(start.schema);
  const [saved, setSaved] = useState(start.schema);
  // A newer version may arrive while this one is edited, and must neither replace the draft nor be saved over unseen.
  const [basedOn, setBasedOn] = useState(start.basedOn);
  const { review, isCurrent } = useReview(schema, firstReview, (text) => actions.review({ schema: text }));
  const { fault } = review;
  const diagnostics = useMemo(
    () =>
      fault
        ? locate(schema, [{ place: [], message: fault }]).map((place) => ({ ...place, message: fault }))
        : [],
    [schema, fault],
  );
  useLeaveWarning(schema !== saved, "contract");

  return (
    <div className="grid items-start gap-8 xl:grid-cols-[minmax(0,1fr)_26rem]">
      <Form
        action={actions.save}
        values={{ basedOn, schema }}
        toInput={(data) => ({ name: start.name ?? data.get("name"), retries: Number(data.get("retries")) })}
        success="Contract saved"
        onSuccess={({ id, version }) => {
          setBasedOn(version);
          setSaved(schema);
          router.push(contractPath(id));
        }}
        className="min-w-0"
      >
        <fieldset disabled={readOnly || !hydrated} className="grid gap-4 sm:grid-cols-2">
          {start.name === undefined && (
            <Field label="Name" name="name">
              <Input placeholder="ticket" autoComplete="off" autoCapitalize="none" required />
            </Field>
          )}
          <Field label="Retries" name="retries" hint="After a reply that does not fit.">
            <Input type="number" min={0} max={MOST_RETRIES} defaultValue={start.retries} required />
          </Field>
        </fieldset>
        {readOnly ? (
          <CodeBlock label="schema" text={schema} className="max-h-160" />
        ) : (
          <>
            <CodeEditor
              label="JSON Schema"
              language="json"
              value={schema}
              onChange={setSchema}
              diagnostics={diagnostics}
              minLines={14}
            />
            {start.basedOn > basedOn && (
              <Notice tone="warning" title={`Version ${start.basedOn} was saved since you opened this`}>
                Its changes are shown below. Reload the page to start from it.
                <Button size="sm" className="mt-2 flex text-ink" onClick={() => setBasedOn(start.basedOn)}>
                  Keep my draft
                </Button>
              </Notice>
            )}
            <FormActions>
              <SubmitButton disabled={!hydrated}>Save contract</SubmitButton>
            </FormActions>
          </>
        )}
      </Form>
      <div className="flex min-w-0 flex-col gap-6">
        <ContractFindings
          review={review}
          fixing={readOnly ? undefined : { action: actions.fix, schema, isCurrent, onFixed: setSchema }}
        />
        <ProviderFit review={review} />
        <SampleReply schema={schema} trySample={actions.trySample} />
      </div>
    </div>
  );
}
