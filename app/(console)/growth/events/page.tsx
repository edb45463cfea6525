import { consolePage } from "@/app/_console/console-page";
import { EffectBadge, effectLabels } from "@/components/catalog/labels";
import { FiltersWithTimes, RecordList } from "@/components/dashboards/record-list";
import { agentFilters, labelledOptions, optionsOf } from "@/components/dashboards/scope-bar";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import { isWildcard } from "@/lib/agents/whitelist";
import { nameActors } from "@/lib/auth/users";
import { routeLabels } from "@/lib/insights/dashboards/growth/growth";
import { scopeChoices } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";
import { listGrantEvents } from "@/lib/insights/grant-events";

export const metadata = { title: "Grant events" };

const actions = {
  added: { label: "Added", tone: "accent" },
  removed: { label: "Removed", tone: "neutral" },
} as const;

const head = (
  <>
    <Th className="w-24">Change</Th>
    <Th>Tool</Th>
    <Th from="sm" className="w-1/6">
      Agent
    </Th>
    <Th from="xl" className="w-28">
      Effect
    </Th>
    <Th from="lg" className="w-1/3">
      Route, cause and who
    </Th>
    <Th className="w-24 text-right">When</Th>
  </>
);

export default consolePage("any role", async ({ context, actor, query }) => {
  const { agent, team, tool, action, effect, route, since, until, cursor } = query;
  const filters = { agent, members: team, tool, action, effect, route, since, until, cursor, limit: 50 };
  const [{ items, next }, choices] = await Promise.all([
    listGrantEvents(context, actor, filters),
    scopeChoices(context, actor),
  ]);
  const nameOf = await nameActors(
    context,
    items.map(({ actorId }) => actorId),
  );
  return (
    <>
      <PageHeader
        title="Grant events"
        description="Each tool that an agent gained or lost."
        back={{ label: "Growth", href: addressOf("/growth", { agent, team }) }}
      />
      <FiltersWithTimes
        filters={[
          ...agentFilters(choices, query),
          ...(tool ? [{ name: "tool", label: "Tool", options: optionsOf([], tool) }] : []),
          { name: "action", label: "Change", options: labelledOptions(actions) },
          { name: "effect", label: "Effect", options: labelledOptions(effectLabels) },
          { name: "route", label: "Route", options: labelledOptions(routeLabels) },
        ]}
      />
      <RecordList label="Grant events" head={head} next={next}>
        {items.map((event) => (
          <Tr key={event.id}>
            <Td>
              <Badge tone={actions[event.action].tone}>{actions[event.action].label}</Badge>
            </Td>
            <Td className="font-mono text-xs" title={event.tool}>
              {event.tool}
              {event.pattern && isWildcard(event.pattern) && (
                <div className="truncate text-muted">through {event.pattern}</div>
              )}
            </Td>
            <Td from="sm">{event.agent}</Td>
            <Td from="xl">
              <EffectBadge effect={event.effect} />
            </Td>
            <Td from="lg" className="whitespace-normal text-muted">
              {routeLabels[event.route]}:{" "}
              {event.approvalId ? (
                <Link href={`/approvals/${event.approvalId}`} className="link">
                  {event.cause}
                </Link>
              ) : (
                event.cause
              )}
              , by {nameOf(event.actorId)}
            </Td>
            <Td className="text-right text-muted">
              <RelativeTime at={event.at} />
            </Td>
          </Tr>
        ))}
      </RecordList>
    </>
  );
});
