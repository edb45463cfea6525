"use client";

import { Play } from "lucide-react";
import { type SubmitEvent, useEffect, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { CodeEditor } from "@/components/ui/code-editor";
import { Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { useAction } from "@/components/ui/use-action";
import type { ShownExplanation } from "@/lib/gate/try-call";
import { ExplanationView } from "./explanation";

export interface TesterActions {
  tryCall: Action<ShownExplanation>;
  startArguments: Action<string>;
}

interface TesterProps {
  /** The first of each is chosen at the start. */
  agents: string[];
  tools: string[];
  actions: TesterActions;
  /** An unsaved rule to put in force. */
  draft?: object;
  /** Asked before each test. False stops it. */
  isReady?(): Promise<boolean>;
  className?: string;
}

/** A longer list is no way to find a tool, so its name is typed. */
const MOST_LISTED = 200;

export function Tester({ agents, tools, actions, draft, isReady, className }: TesterProps) {
  const [chosen, setChosen] = useState({ agent: "", tool: "", subject: "", claims: "", at: "" });
  const [args, setArgs] = useState("{}");
  const [asked, setAsked] = useState<string>();
  const [explanation, setExplanation] = useState<ShownExplanation>();
  const choose = (change: Partial<typeof chosen>) => setChosen((before) => ({ ...before, ...change }));

  const isTyped = tools.length > MOST_LISTED;
  const agent = agents.includes(chosen.agent) ? chosen.agent : (agents[0] ?? "");
  const tool = isTyped || tools.includes(chosen.tool) ? chosen.tool : (tools[0] ?? "");
  const knownTool = tools.includes(tool) ? tool : undefined;
  const input = {
    agent,
    tool,
    arguments: args,
    subject: chosen.subject || undefined,
    claims: chosen.claims.trim() || undefined,
    at: chosen.at ? new Date(chosen.at).toJSON() : undefined,
    draft,
  };

  // Each refresh of the page makes the action anew, which must not reset what was typed.
  const [startArguments] = useState(() => actions.startArguments);
  useEffect(() => {
    if (!knownTool) return;
    let isWanted = true;
    setArgs("{}");
    startArguments({ tool: knownTool }).then(
      (result) => isWanted && result.ok && setArgs((typed) => (typed === "{}" ? result.value : typed)),
      () => {},
    );
    return () => {
      isWanted = false;
    };
  }, [knownTool, startArguments]);

  const { run, pending, error } = useAction(actions.tryCall, {
    onSuccess: setExplanation,
    onError: () => setExplanation(undefined),
  });

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady && !(await isReady())) return;
    setAsked(JSON.stringify(input));
    run(input);
  }

  const isStale = asked !== JSON.stringify(input);
  return (
    <div className={cn("grid items-start gap-x-8 gap-y-4", className)}>
      <form aria-label="Sample call" onSubmit={submit} className="grid min-w-0 grid-cols-2 gap-3">
        <Field label="Agent">
          <Select value={agent} onChange={({ target }) => choose({ agent: target.value })}>
            <NameOptions names={agents} />
          </Select>
        </Field>
        <Field label="Tool">
          {isTyped ? (
            <SuggestingInput
              suggestions={tools.filter((name) => name.includes(tool)).slice(0, MOST_LISTED)}
              value={tool}
              placeholder="source__tool"
              onChange={({ target }) => choose({ tool: target.value })}
            />
          ) : (
            <Select value={tool} onChange={({ target }) => choose({ tool: target.value })}>
              <NameOptions names={tools} />
            </Select>
          )}
        </Field>
        <CodeEditor
          label="Arguments"
          language="json"
          value={args}
          onChange={setArgs}
          minLines={3}
          className="col-span-2"
        />
        <details className="col-span-2">
          <summary className="w-fit text-muted hover:text-ink">Subject, claims and time</summary>
          <div className="mt-3 flex flex-col gap-3">
            <Field
              label="Subject"
              hint="The end user of a run token. Leave it empty for the agent’s own token."
            >
              <Input value={chosen.subject} onChange={({ target }) => choose({ subject: target.value })} />
            </Field>
            <CodeEditor
              label="Claims"
              language="json"
              value={chosen.claims}
              onChange={(claims) => choose({ claims })}
              placeholder='{ "plan": "pro" }'
            />
            <Field
              label="Time"
              hint="In your time zone. By default, now. Budgets are always as they stand now."
            >
              <Input
                type="datetime-local"
                value={chosen.at}
                onChange={({ target }) => choose({ at: target.value })}
              />
            </Field>
          </div>
        </details>
        <Button type="submit" pending={pending} className="col-span-2">
          {!pending && <Play aria-hidden />}
          Test the call
        </Button>
      </form>
      <section
        aria-label="Explanation"
        aria-live="polite"
        className="flex min-w-0 flex-col gap-3 empty:hidden"
      >
        {error && <Notice tone="danger">{error}</Notice>}
        {explanation && isStale && <Notice>Something has changed since this test. Run it again.</Notice>}
        {explanation && <ExplanationView explanation={explanation} linked={!draft} />}
      </section>
    </div>
  );
}

export function NameOptions({ names }: { names: string[] }) {
  return names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
}
