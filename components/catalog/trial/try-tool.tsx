"use client";

import { useMemo, useState } from "react";
import type { ActionResult } from "@/components/ui/action-result";
import { CodeEditor } from "@/components/ui/code-editor";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { Card, Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { NO_AGENT } from "@/lib/core/no-agent";
import { stringifyJson } from "@/lib/json/stringify";
import type { TrialSetup } from "@/lib/trial/try-tool";
import { verbatim } from "../forms/source-form";
import { readObject } from "../read-object";
import { fieldsOf, fromFields, type Typed, toFields } from "./argument-fields";
import { ArgumentForm } from "./argument-form";
import { TrialOutcome } from "./trial-outcome";
import { type TrialActions, useTrial } from "./use-trial";

const NO_FAULTS: Typed = new Map();

export function TryTool({ setup, actions }: { setup: TrialSetup; actions: TrialActions }) {
  const { toolId, inputSchema, agents } = setup;
  const fields = useMemo(() => fieldsOf(inputSchema), [inputSchema]);
  const [agentId, setAgentId] = useState(agents.find(({ granted }) => granted)?.id ?? NO_AGENT.id);
  const [subject, setSubject] = useState("");
  const [typed, setTyped] = useState<Typed>(new Map());
  const [faults, setFaults] = useState(NO_FAULTS);
  /** Set while the JSON view is shown. */
  const [json, setJson] = useState<{ text: string; fault?: string }>();
  const trial = useTrial(toolId, actions);

  function formAsJson(indent: number): string | undefined {
    const read = fromFields(fields, typed);
    setFaults(read.faults);
    return read.faults.size === 0 ? stringifyJson(read.value, indent) : undefined;
  }

  function showJson() {
    const text = json ? undefined : formAsJson(2);
    if (text) setJson({ text });
  }

  function showForm() {
    if (!json) return;
    const { value, fault = "The form cannot hold these arguments as they are." } = readObject(json.text);
    const filled = value && toFields(fields, value);
    if (filled) setTyped(filled);
    setJson(filled ? undefined : { ...json, fault });
  }

  async function run(): Promise<ActionResult> {
    const args = json ? json.text.trim() || "{}" : formAsJson(0);
    if (args) return trial.run({ agentId, subject: subject || undefined }, args);
    return { ok: false, code: "INVALID_REQUEST", message: "Nothing was sent. Correct the marked arguments." };
  }

  return (
    <Section
      title="Try it"
      description="A real call through the gate, traced under your name."
      actions={
        <Segments
          label="View of the arguments"
          options={["Form", "JSON"]}
          value={json ? "JSON" : "Form"}
          onChange={(view) => (view === "JSON" ? showJson() : showForm())}
        />
      }
    >
      <Card className="flex flex-col gap-4">
        <Form action={run}>
          {json ? (
            <CodeEditor
              label="Arguments"
              hideLabel
              language="json"
              minLines={3}
              value={json.text}
              diagnostics={json.fault ? [{ message: json.fault }] : undefined}
              onChange={(text) => setJson({ text })}
            />
          ) : (
            <ArgumentForm fields={fields} typed={typed} faults={faults} onChange={setTyped} />
          )}
          <div className="flex flex-col gap-1.5">
            <div className="grid items-end gap-3 sm:grid-cols-[1fr_1fr_auto]">
              <Field label="Run as">
                <Select value={agentId} onChange={(event) => setAgentId(event.target.value)}>
                  <option value={NO_AGENT.id}>No agent</option>
                  {agents.map(({ id, name, granted }) => (
                    <option key={id} value={id}>
                      {granted ? name : `${name} (not granted)`}
                    </option>
                  ))}
                </Select>
              </Field>
              <Field label="For the end user" name="subject">
                <Input
                  {...verbatim}
                  placeholder="Optional"
                  value={subject}
                  onChange={(event) => setSubject(event.target.value)}
                />
              </Field>
              <SubmitButton>Run</SubmitButton>
            </div>
            <p className="text-muted text-xs">
              {agentId === NO_AGENT.id
                ? "No grant is needed. The defaults apply, and the rules that cover everyone."
                : "Its grants, rules and budgets apply. Its own held calls and results are left alone."}
            </p>
          </div>
        </Form>
        {trial.outcome && <TrialOutcome key={trial.outcome.id} outcome={trial.outcome} />}
      </Card>
    </Section>
  );
}
