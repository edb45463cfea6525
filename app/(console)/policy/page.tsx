import { Scale, SearchX } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { countOf } from "@/components/catalog/labels";
import { CodingRules } from "@/components/policy/coding-rules";
import { Defaults } from "@/components/policy/defaults";
import { verdictLabels } from "@/components/policy/labels";
import { ObserveNotice } from "@/components/policy/observe-mode";
import { PolicyHeader } from "@/components/policy/policy-header";
import { RuleTable } from "@/components/policy/rule-table";
import { TemplateGrid } from "@/components/policy/template-grid";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { type Filter, FilterBar } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { Pagination } from "@/components/ui/pagination";
import { Section } from "@/components/ui/section";
import { may } from "@/lib/core/actor";
import { type PolicyView, viewPolicy } from "@/lib/policy/views";
import { setObserveModeAction } from "./actions";

export const metadata = { title: "Policy" };

const filters: Filter[] = [
  {
    name: "verdict",
    label: "Verdict",
    options: Object.entries(verdictLabels).map(([value, { label }]) => ({ value, label })),
  },
  {
    name: "mark",
    label: "Mark",
    any: "All rules",
    options: [
      { value: "shadow", label: "In shadow" },
      { value: "managed", label: "From the file" },
      { value: "flagged", label: "With unknown names" },
    ],
  },
];

export default consolePage("see the policy", async ({ context, actor, query }) => {
  const { search, verdict, mark, cursor } = query;
  const policy = await viewPolicy(context, actor, { search, verdict, mark, cursor });
  const manages = may(actor, "manage the policy");
  return (
    <>
      <PolicyHeader actor={actor} current="Rules" />
      {policy.observed.map(({ id, name, until }) => (
        <ObserveNotice
          key={id}
          agentId={id}
          who={
            <Link href={`/agents/${id}`} className="underline">
              {name}
            </Link>
          }
          until={until}
          observe={manages ? setObserveModeAction : undefined}
        />
      ))}
      {policy.total > 0 ? <Rules policy={policy} /> : <NoRules manages={manages} />}
      {policy.coding && <CodingRules coding={policy.coding} manages={manages} />}
      <Defaults />
    </>
  );
});

function Rules({ policy: { total, version, flagged, rules } }: { policy: PolicyView }) {
  return (
    <Section
      title="Rules"
      description={
        <>
          {countOf(total, "rule")} in version {version}. Among those that match a call, the strictest wins.{" "}
          {flagged > 0 && (
            <Link href="/policy?mark=flagged" className="text-warning underline">
              {countOf(flagged, "rule")} with unknown names
            </Link>
          )}
        </>
      }
    >
      <FilterBar search={{ name: "search", label: "Search rules, tools or agents" }} filters={filters} />
      {rules.items.length > 0 ? (
        <RuleTable rules={rules.items} />
      ) : (
        <EmptyState
          icon={SearchX}
          title="No rule matches"
          action={<ButtonLink href="/policy">Show all rules</ButtonLink>}
        />
      )}
      <Pagination next={rules.next} />
    </Section>
  );
}

function NoRules({ manages }: { manages: boolean }) {
  return manages ? (
    <Section
      title="No rules yet"
      description="The defaults decide every call. Start from a template, or write a new rule."
    >
      <TemplateGrid />
    </Section>
  ) : (
    <EmptyState icon={Scale} title="No rules yet">
      The defaults decide every call. An admin can add rules.
    </EmptyState>
  );
}
