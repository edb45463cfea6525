import { TriangleAlert } from "lucide-react";
import { ManagedBadge } from "@/components/catalog/labels";
import { Badge } from "@/components/ui/badge";
import { RowLink, Table, Td, Th, Tr } from "@/components/ui/table";
import { describeConditions } from "@/lib/policy/builder/conditions";
import { readConditions } from "@/lib/policy/builder/read-conditions";
import { replacedBy } from "@/lib/policy/coding/rules";
import type { Rule } from "@/lib/policy/rule";
import { toolPatternsOf } from "@/lib/policy/scope";
import { type ListedRule, verdictOf } from "@/lib/policy/views";
import { ShadowBadge, VerdictBadge } from "./labels";
import { rulePath } from "./paths";

export function RuleTable({ rules }: { rules: ListedRule[] }) {
  const head = (
    <>
      <Th className="w-21">Verdict</Th>
      <Th>Rule</Th>
      <Th from="lg" className="w-[30%]">
        Scope
      </Th>
    </>
  );
  return (
    <Table label="Rules" head={head}>
      {rules.map((listed) => (
        <RuleRow key={listed.rule.name} {...listed} />
      ))}
    </Table>
  );
}

function RuleRow({ rule, unknown }: ListedRule) {
  const verdict = verdictOf(rule);
  const patterns = rule.models ?? (replacedBy(rule).length > 0 ? toolPatternsOf(rule) : rule.tools);
  const callers = [...(rule.agents ?? []), ...(rule.teams ?? []).map((team) => `team ${team}`)];
  return (
    <Tr className="h-14">
      <Td className="pr-0">
        {verdict ? (
          <VerdictBadge verdict={verdict} />
        ) : (
          <Badge>{rule.zone ? "Zone" : rule.content ? "Content" : "Change"}</Badge>
        )}
      </Td>
      <Td className="py-1.5">
        <div className="flex flex-wrap items-center gap-x-2">
          <RowLink href={rulePath(rule.name)} className="truncate">
            {rule.name}
          </RowLink>
          {rule.shadow && <ShadowBadge />}
          {rule.managed && <ManagedBadge />}
        </div>
        <p className="truncate text-muted text-xs leading-5">{summarize(rule)}</p>
        {unknown.length > 0 && (
          <p className="truncate text-warning text-xs">
            <TriangleAlert aria-hidden className="mr-1 mb-0.5 inline size-3" />
            Does not exist: {unknown.join(", ")}
          </p>
        )}
      </Td>
      <Td from="lg" className="text-xs leading-5">
        <p className="truncate">
          {rule.models && "Models "}
          {patterns ? <span className="font-mono">{patterns.join(", ")}</span> : "Every tool"}
        </p>
        <p className="truncate text-muted">{callers.join(", ") || "Every agent"}</p>
      </Td>
    </Tr>
  );
}

function summarize(rule: Rule): string {
  const { when, verdict, budget, consult, set = {}, clamp = {}, mask = [], zone, content, overrides } = rule;
  const conditions = when && readConditions(when);
  const parts = [
    rule.replaces && `in place of ${rule.replaces.join(", ")}`,
    rule.hosts && `commands may contact ${rule.hosts.join(", ")}`,
    when && `when ${conditions ? describeConditions(conditions) : when}`,
    budget &&
      `past ${budget.limit.toLocaleString("en")} ${budget.sum ? `of ${budget.sum}` : "calls"} in ${budget.per}`,
    consult && `if ${new URL(consult.url).host} objects`,
    ...Object.keys(set).map((name) => `sets ${name}`),
    ...Object.keys(clamp).map((name) => `clamps ${name}`),
    ...mask.map((name) => `masks ${name}`),
    verdict === "mask" && mask.length === 0 && "masks personal data and secrets",
    zone && `counts as ${zone}`,
    content && `its result counts as ${content}`,
    overrides && `overrides ${overrides.join(", ")}`,
  ];
  const summary = parts.filter(Boolean).join(" · ") || "always";
  return summary.charAt(0).toUpperCase() + summary.slice(1);
}
