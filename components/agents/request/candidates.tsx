import { useState } from "react";
import { verbatim } from "@/components/catalog/forms/source-form";
import { EffectBadge, zoneLabels } from "@/components/catalog/labels";
import { Badge } from "@/components/ui/badge";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolRequestView } from "@/lib/gate/requests/request-view";

interface CandidatesProps {
  request: ToolRequestView;
  /** The name of the one that is picked, or empty. */
  tool: string;
  setTool(name: string): void;
}

export function Candidates({ request: { candidates, mayGrantAnything }, tool, setTool }: CandidatesProps) {
  const [other, setOther] = useState("");
  function pick(name: string, typed: string) {
    setTool(name);
    setOther(typed);
  }

  return (
    <Section
      title="Pick a tool"
      description="Found by their words alone, the closest first. Perhaps none is right."
    >
      {candidates.length === 0 && (
        <Notice tone="warning">None of the tools that matched can be called now.</Notice>
      )}
      <div role="radiogroup" aria-label="Candidates" className="divide-y rounded-lg border empty:hidden">
        {candidates.map(({ name, effect, zone, description, hasPlantedText, whyNot }) => (
          <label
            key={name}
            className="flex items-start gap-3 px-3 py-2.5 has-checked:bg-subtle has-enabled:cursor-pointer"
          >
            <input
              type="radio"
              name="tool"
              className="mt-0.5 size-4 shrink-0 accent-accent"
              checked={name === tool}
              disabled={whyNot !== undefined}
              onChange={() => pick(name, "")}
            />
            <span className="flex min-w-0 flex-1 flex-col gap-1">
              <span className="flex flex-wrap items-center gap-1.5">
                <span className="wrap-anywhere mr-auto font-mono text-xs">{name}</span>
                {hasPlantedText && <Badge tone="danger">Planted instructions</Badge>}
                <Badge>{zoneLabels[zone].label}</Badge>
                <EffectBadge effect={effect} />
              </span>
              <span className="wrap-anywhere line-clamp-2 text-muted">
                <VisibleText text={description} />
              </span>
              {whyNot && <span className="text-muted text-xs">{whyNot}</span>}
            </span>
          </label>
        ))}
      </div>
      {mayGrantAnything && (
        <Field label="Or another tool" className="max-w-sm">
          <Input
            {...verbatim}
            placeholder="source__name"
            value={other}
            onChange={({ target }) => pick(target.value.trim(), target.value)}
          />
        </Field>
      )}
    </Section>
  );
}
