"use client";

import { Play } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { SampleOutcome } from "@/lib/masking/admin/sample";
import type { Names } from "@/lib/masking/admin/views";
import { MaskedText, SampleFindings } from "./sample-outcome";

interface SampleTesterProps {
  names: Names;
  /** Of the settings. An outcome from another version is out of date. */
  version: number;
  action: Action<SampleOutcome>;
}

export function SampleTester({ names, version, action }: SampleTesterProps) {
  const [input, setInput] = useState({ sample: "", source: "", tool: "", agent: "" });
  const [asked, setAsked] = useState({ input, version });
  const [outcome, setOutcome] = useState<SampleOutcome>();
  const { run, pending, error } = useAction(action, {
    onSuccess: setOutcome,
    onError: () => setOutcome(undefined),
  });
  const change = (changed: Partial<typeof input>) => setInput({ ...input, ...changed });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setAsked({ input, version });
    run(input);
  }

  const tools = input.source ? names.tools.filter((tool) => tool.startsWith(`${input.source}__`)) : [];
  const isStale = asked.input !== input || asked.version !== version;
  return (
    <div className="grid items-start gap-x-8 gap-y-4 lg:grid-cols-2">
      <form aria-label="Sample" method="post" onSubmit={submit} className="grid min-w-0 grid-cols-3 gap-3">
        <Field label="Sample text" className="col-span-3">
          <Textarea
            required
            rows={6}
            value={input.sample}
            onChange={({ target }) => change({ sample: target.value })}
            placeholder="Text, JSON, CSV or a Markdown table"
            autoComplete="off"
            spellCheck={false}
            className="font-mono text-xs"
          />
        </Field>
        <NameSelect
          label="Source"
          names={names.sources}
          value={input.source}
          onChange={(source) => change({ source, tool: "" })}
        />
        <NameSelect label="Tool" names={tools} value={input.tool} onChange={(tool) => change({ tool })} />
        <NameSelect
          label="Agent"
          names={names.agents}
          value={input.agent}
          onChange={(agent) => change({ agent })}
        />
        <Button type="submit" pending={pending} className="col-span-3">
          {!pending && <Play aria-hidden />}
          Mask the sample
        </Button>
      </form>
      <section aria-label="Outcome" aria-live="polite" className="flex min-w-0 flex-col gap-3 empty:hidden">
        {error && <Notice tone="danger">{error}</Notice>}
        {outcome && <MaskedText outcome={outcome} />}
        {outcome && isStale && <Notice>Something has changed since. Mask the sample again.</Notice>}
      </section>
      {outcome && <SampleFindings outcome={outcome} />}
    </div>
  );
}

interface NameSelectProps {
  label: string;
  names: string[];
  value: string;
  onChange(name: string): void;
}

function NameSelect({ label, names, value, onChange }: NameSelectProps) {
  return (
    <Field label={label}>
      <Select value={value} disabled={names.length === 0} onChange={({ target }) => onChange(target.value)}>
        <option value="">Any</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}
