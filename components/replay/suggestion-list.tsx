"use client";

import { Lightbulb } from "lucide-react";
import { useState } from "react";
import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { FEWEST_APPROVALS, type Suggestions } from "@/lib/replay/suggestions/schemas";
import { RangeSelect, Underway } from "./parts";
import { SuggestionCard } from "./suggestion-card";
import { useLongWork } from "./use-long-work";

interface SuggestionListProps {
  /** The policy in force. They are worked out again when it changes. */
  version: number;
  adopt?: Action;
}

export function SuggestionList({ version, adopt }: SuggestionListProps) {
  const [last, setLast] = useState("30d");
  const [isStopped, setStopped] = useState(false);
  return (
    <Section
      title="Suggestions"
      description="The narrow rules that would have removed the most prompts. Each was replayed over these calls, and passed none that a person rejected."
      actions={
        <RangeSelect
          last={last}
          onChange={(chosen) => {
            setLast(chosen);
            setStopped(false);
          }}
        />
      }
    >
      {isStopped ? (
        <Button className="self-start" onClick={() => setStopped(false)}>
          Look again
        </Button>
      ) : (
        <Running key={version} last={last} adopt={adopt} onStop={() => setStopped(true)} />
      )}
    </Section>
  );
}

function Running({ last, adopt, onStop }: { last: string; adopt?: Action; onStop(): void }) {
  const work = useLongWork<Suggestions>("/api/console/suggestions", { last });
  if (!work.result) return <Underway work={work} onStop={onStop} />;

  const { items, version, prompts } = work.result;
  if (items.length === 0) {
    return (
      <EmptyState icon={Lightbulb} title="Nothing to suggest">
        This range has {countOf(prompts, "prompt")}. A suggestion needs {FEWEST_APPROVALS} approvals of like
        calls, which a rule can tell apart from every rejected or grave one.
      </EmptyState>
    );
  }
  return items.map((item) => (
    <SuggestionCard
      key={item.shadowRule}
      suggestion={item}
      version={version}
      prompts={prompts}
      adopt={adopt}
    />
  ));
}
