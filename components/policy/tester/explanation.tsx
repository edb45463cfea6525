import type { ReactNode } from "react";
import { EffectBadge, zoneLabels } from "@/components/catalog/labels";
import { FlowRows } from "@/components/traces/flow-rows";
import { Badge, toneClasses } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { CodeBlock } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { VisibleText } from "@/components/ui/visible-text";
import type { RuleExplanation } from "@/lib/gate/explain";
import type { ShownExplanation } from "@/lib/gate/try-call";
import { verdictLabels } from "../labels";
import { RuleOutcomes } from "../rule-outcomes";
import { Differences } from "../trace-policy";

const effectOrigins = {
  facts: "from what its arguments would do",
  source: "from the state of its source",
  tool: "as the catalog classes the tool",
};

const ZONED_BY = {
  rule: "by a rule that sets the zone",
  facts: "by where this call goes",
  tool: "as the catalog places the tool",
};

export function ExplanationView({ explanation, linked }: { explanation: ShownExplanation; linked: boolean }) {
  const { verdict, effect, zone, flow, rules, changed, told } = explanation;
  const facts = foundFacts(explanation);
  const lines = [told.code && `${told.code}: ${told.message}`, ...told.notices].filter(Boolean);
  return (
    <>
      <div className={cn("wrap-anywhere rounded-md px-3 py-2", toneClasses[verdictLabels[verdict].tone])}>
        <h3 className="font-semibold text-base">{verdictLabels[verdict].label}</h3>
        <p>{causeOf(explanation)}</p>
      </div>
      <Differences {...explanation} />
      {effect && (
        <p className="text-muted">
          <EffectBadge effect={effect.value} /> {effectOrigins[effect.from]}
        </p>
      )}
      {zone && (
        <p className="text-muted">
          <Badge>{zoneLabels[zone.value].label}</Badge> {ZONED_BY[zone.from]}
        </p>
      )}
      {zone && (zone.value !== "internal" || effect?.value !== "read") && (
        <p className="text-muted text-xs">
          A sample has read nothing. A real call may also be stopped for what its run has read.
        </p>
      )}
      {flow && (
        <Part title="Flow control">
          <FlowRows flow={flow} observed={explanation.observed} />
        </Part>
      )}
      {rules.length > 0 && (
        <Part title="Rules">
          <RuleOutcomes
            outcomes={rules.map((rule) => ({ ...rule, detail: detailOf(rule) }))}
            linked={linked}
          />
        </Part>
      )}
      {facts.length > 0 && (
        <Part title="Facts">
          <DescriptionList className="gap-y-1 rounded-md border px-2.5 py-2 font-mono text-xs">
            {facts.map(([name, value]) => (
              <Description key={name} term={name}>
                <VisibleText text={value} />
              </Description>
            ))}
          </DescriptionList>
        </Part>
      )}
      {explanation.arguments && verdict !== "deny" && (
        <Part
          title={
            changed.length > 0 ? `As it would run, with ${changed.join(", ")} changed` : "As it would run"
          }
        >
          <CodeBlock label="arguments as they would run" text={explanation.arguments} />
        </Part>
      )}
      <Part title="The agent is told">
        {lines.length > 0 ? (
          <CodeBlock label="what the agent is told" text={lines.join("\n")} />
        ) : (
          <p className="text-muted">Nothing but the tool’s result.</p>
        )}
      </Part>
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-1.5">
      <h4 className="font-medium">{title}</h4>
      {children}
    </div>
  );
}

function causeOf({ settledBy, decidingRules, rules, effect, changed, observed }: ShownExplanation): string {
  switch (settledBy) {
    case "agent":
      return "The agent is paused or revoked, so no rule was asked.";
    case "pause":
      return "Calls to this tool are paused, so no rule was asked.";
    case "grant":
      return "The agent has no grant for such a tool, so no rule was asked.";
    case "pin":
      return "The tool is quarantined, so no rule was asked.";
    case "schema":
      return changed.length > 0
        ? "The arguments no longer fit the tool’s schema once rules have changed them."
        : "The arguments do not fit the tool’s schema, so no rule was asked.";
    case "pseudonym":
      return "It would write a pseudonym that its run never received.";
    case "flow":
      return "Flow control decided. Only a rule that overrides its rows can lift them.";
    case "history":
      return "An identical call was sent before, and its outcome is unknown.";
    case "default":
      if (observed.length > 0) return "No rule decided, and the agent is in observe mode.";
      return `No rule decided, so the default for a ${effect?.value} call applies.`;
    case "rule":
      return rules.some(({ failure, shadow }) => failure !== undefined && !shadow)
        ? "A rule could not be evaluated, and that denies."
        : `Decided by ${decidingRules.join(", ")}.`;
  }
}

function detailOf({ failure, budget }: RuleExplanation): string | undefined {
  if (!budget) return failure;
  const [amount, spent, limit] = [budget.amount, budget.spent, budget.limit].map((number) =>
    number.toLocaleString("en", { maximumFractionDigits: 6 }),
  );
  return `Takes ${amount}. ${spent} of ${limit} was spent in the last ${budget.per}.`;
}

/** Leaves out those that are empty or false. */
function foundFacts({ facts }: ShownExplanation): [name: string, value: string][] {
  return Object.entries(facts ?? {}).flatMap(([group, values]) =>
    Object.entries(values)
      .filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value))
      .map(([name, value]): [string, string] => [`${group}.${name}`, [value].flat().join(", ")]),
  );
}
