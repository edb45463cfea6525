import { History, Inbox } from "lucide-react";
import { consolePage, type PageRequest } from "@/app/_console/console-page";
import { DrillNotices } from "@/app/_console/drill-notices";
import { FirstSteps } from "@/components/approvals/inbox/first-steps";
import { InboxHeader } from "@/components/approvals/inbox/inbox-header";
import { toPendingRows } from "@/components/approvals/inbox/pending-row";
import { PendingTable } from "@/components/approvals/inbox/pending-table";
import { SettledTable } from "@/components/approvals/inbox/settled-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Pagination } from "@/components/ui/pagination";
import { countPendingApprovals, listApprovals } from "@/lib/approvals/views";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { nextFirstStep } from "@/lib/insights/first-steps";

export const metadata = { title: "Approvals" };

export default consolePage("any role", async (request) => {
  const { context, actor, query } = request;
  const showsSettled = query.status === "settled";
  const [count, list] = await Promise.all([
    countPendingApprovals(context, actor),
    showsSettled ? settledList(request) : pendingList(request),
  ]);
  return (
    <>
      <InboxHeader actor={actor} current={showsSettled ? "settled" : "pending"} pendingCount={count} />
      <DrillNotices context={context} actor={actor} />
      {list}
    </>
  );
});

async function pendingList({ context, actor, query: { cursor } }: PageRequest<object>) {
  const query = { status: "pending", order: "oldest", include: "preview", cursor };
  const { items, next } = await listApprovals(context, actor, query);
  if (items.length > 0 || cursor) {
    return (
      <>
        <PendingTable key={cursor} rows={toPendingRows(items)} />
        <Pagination next={next} />
      </>
    );
  }

  const step = may(actor, "manage agents") && (await nextFirstStep(context));
  if (step) return <FirstSteps current={step} />;
  return (
    <EmptyState
      icon={Inbox}
      title="Nothing is waiting"
      action={<ButtonLink href="/traces">See recent calls</ButtonLink>}
    >
      A destructive call appears here as soon as an agent makes it.
    </EmptyState>
  );
}

async function settledList({ context, actor, query: { cursor } }: PageRequest<object>) {
  const { items, next } = await listApprovals(context, actor, { status: "settled", cursor });
  if (items.length === 0) {
    return (
      <EmptyState
        icon={History}
        title="Nothing is settled yet"
        action={<ButtonLink href="/approvals">See what is pending</ButtonLink>}
      >
        A request moves here once it is approved, rejected, cancelled or out of time.
      </EmptyState>
    );
  }
  const nameOf = await nameActors(
    context,
    items.map(({ decidedBy }) => decidedBy),
  );
  return (
    <>
      <SettledTable approvals={items} nameOf={nameOf} />
      <Pagination next={next} />
    </>
  );
}
