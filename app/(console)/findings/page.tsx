import { ShieldCheck } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { DefinitionCard } from "@/components/findings/definition-card";
import { FindingCard } from "@/components/findings/finding-card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { Section } from "@/components/ui/section";
import { Tabs } from "@/components/ui/tabs";
import { nameActors } from "@/lib/auth/users";
import { findTools } from "@/lib/catalog/tool-views";
import { may } from "@/lib/core/actor";
import { countOpenFindings, listFindings } from "@/lib/flow/findings-views";
import { dismissDefinitionAction, dismissFindingAction } from "./actions";

export const metadata = { title: "Findings" };

const PER_PAGE = 25;

export default consolePage("any role", async ({ context, actor, query: { cursor, ...query } }) => {
  const status = query.status === "dismissed" ? "dismissed" : "open";
  const seesCatalog = may(actor, "see the catalog");
  const toolsWith = (planted: string) =>
    seesCatalog ? findTools(context, actor, { planted, status: "active" }) : { items: [], total: 0 };
  const [{ items, next }, openResults, tools, openTools] = await Promise.all([
    listFindings(context, actor, { status, cursor, limit: PER_PAGE }),
    countOpenFindings(context, actor),
    toolsWith(status),
    toolsWith("open"),
  ]);
  const nameOf = await nameActors(
    context,
    items.map(({ dismissedBy }) => dismissedBy),
  );
  const dismisses = may(actor, "dismiss findings");

  return (
    <>
      <PageHeader
        title="Findings"
        description="Text that reads as instructions planted for an agent. Detection is a heuristic, so dismiss what is harmless."
      />
      <Tabs
        label="Findings"
        tabs={[
          {
            label: "Open",
            href: "/findings",
            current: status === "open",
            count: openResults + openTools.total,
          },
          { label: "Dismissed", href: "/findings?status=dismissed", current: status === "dismissed" },
        ]}
      />
      {tools.total > 0 && !cursor && (
        <Section
          title="In tool definitions"
          description={
            tools.total > tools.items.length && `The first ${tools.items.length} of ${tools.total}.`
          }
        >
          {tools.items.map((tool) => (
            <DefinitionCard
              key={tool.id}
              tool={tool}
              dismiss={dismisses ? dismissDefinitionAction : undefined}
            />
          ))}
        </Section>
      )}
      {(items.length > 0 || cursor) && (
        <Section title="In results">
          {items.map((finding) => (
            <FindingCard
              key={finding.id}
              finding={finding}
              nameOf={nameOf}
              linksTool={seesCatalog}
              dismiss={dismisses ? dismissFindingAction : undefined}
            />
          ))}
          <Pagination next={next} />
        </Section>
      )}
      {items.length === 0 && tools.total === 0 && !cursor && (
        <EmptyState
          icon={ShieldCheck}
          title={status === "open" ? "Nothing is open" : "Nothing is dismissed yet"}
        >
          {status === "open"
            ? "Forged markup, hidden text and calls for secrecy or to send data away appear here as agents meet them."
            : "A finding moves here once a person has judged it harmless."}
        </EmptyState>
      )}
    </>
  );
});
