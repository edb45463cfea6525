import { ArrowDown, ArrowUp, ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { consolePage } from "@/app/_console/console-page";
import { ErasePayloads } from "@/components/audit/erase-payloads";
import { RunTimeline } from "@/components/runs/run-timeline";
import { ExactTimes } from "@/components/traces/exact-times";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { getRun } from "@/lib/insights/run";
import { erasePayloadsAction } from "../../audit/actions";

export const metadata = { title: "Run" };

export default consolePage<{ id: string }>("any role", async ({ context, actor, params, query }) => {
  const { since, until, cursor } = query;
  const run = await getRun(context, actor, params.id, { since, until, cursor });
  const nameOf = await nameActors(
    context,
    run.calls.flatMap(({ decisions }) => decisions.map(({ actorId }) => actorId)),
  );
  const pageLink = (next: string | null, label: ReactNode) =>
    next && (
      <ButtonLink
        href={`/runs/${run.id}?${new URLSearchParams({ ...(since && { since }), ...(until && { until }), cursor: next })}`}
        className="w-fit"
      >
        {label}
      </ButtonLink>
    );
  return (
    <>
      <PageHeader
        back={{ label: "Traces", href: "/traces" }}
        title={run.agent ? `Run of ${run.agent}` : `Run of ${REMOVED_AGENT.toLowerCase()}`}
        description={`${run.id === run.agentId ? "Every call made with the agent’s own token" : `The calls of ${run.id}`}, the oldest first. An arrow leads from a read to each call that flow control traced to it.`}
        actions={
          <>
            <ButtonLink href={`/traces?q=${run.id}`}>
              <ListTree aria-hidden /> As a list
            </ButtonLink>
            {may(actor, "erase payloads") && (
              <ErasePayloads scope="run" id={run.id} erase={erasePayloadsAction} />
            )}
          </>
        }
      />
      <ExactTimes />
      {pageLink(
        run.earlier,
        <>
          <ArrowUp aria-hidden /> Earlier calls
        </>,
      )}
      {run.calls.length > 0 ? (
        <RunTimeline run={run} nameOf={nameOf} />
      ) : (
        <EmptyState
          icon={ListTree}
          title="No calls here"
          action={
            (since || until || cursor) && (
              <ButtonLink href={`/runs/${run.id}`}>Show the latest calls</ButtonLink>
            )
          }
        />
      )}
      {pageLink(
        run.later,
        <>
          <ArrowDown aria-hidden /> Later calls
        </>,
      )}
    </>
  );
});
