import { Repeat } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { InboxHeader } from "@/components/approvals/inbox/inbox-header";
import { StandingList } from "@/components/approvals/standing/standing-list";
import { EmptyState } from "@/components/ui/empty-state";
import { Pagination } from "@/components/ui/pagination";
import { Section } from "@/components/ui/section";
import { listStanding } from "@/lib/approvals/standing/manage";
import { countPendingApprovals } from "@/lib/approvals/views";
import { nameActors } from "@/lib/auth/users";
import { revokeStandingAction } from "../actions";

export const metadata = { title: "Standing approvals" };

const ENDED_SHOWN = 10;

export default consolePage("any role", async ({ context, actor, query: { cursor } }) => {
  const [pendingCount, active, ended] = await Promise.all([
    countPendingApprovals(context, actor),
    listStanding(context, actor, { status: "active", cursor }),
    listStanding(context, actor, { status: "ended", limit: ENDED_SHOWN }),
  ]);
  const people = [...active.items, ...ended.items].flatMap(({ grantedBy, revokedBy }) => [
    grantedBy,
    revokedBy,
  ]);
  const shared = { actor, nameOf: await nameActors(context, people), revoke: revokeStandingAction };
  return (
    <>
      <InboxHeader actor={actor} current="standing" pendingCount={pendingCount} />
      {active.items.length > 0 ? (
        <StandingList items={active.items} {...shared} />
      ) : (
        <EmptyState icon={Repeat} title="No standing approval is active">
          Choose “Allow like calls” on a request to stop being asked about calls like it for a while.
        </EmptyState>
      )}
      <Pagination next={active.next} />
      {ended.items.length > 0 && (
        <Section title="Ended" description={ended.next && `The ${ENDED_SHOWN} that were granted last.`}>
          <StandingList items={ended.items} {...shared} />
        </Section>
      )}
    </>
  );
});
