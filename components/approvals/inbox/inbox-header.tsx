import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { type Actor, may } from "@/lib/core/actor";
import { STANDING_PATH } from "../request";

interface InboxHeaderProps {
  actor: Actor;
  current: "pending" | "settled" | "standing";
  pendingCount: number;
}

export function InboxHeader({ actor, current, pendingCount }: InboxHeaderProps) {
  const whose = may(actor, "see every agent") ? "Calls" : "Calls of your agents";
  const when = actor.role === "member" ? "and decide only where a rule lets the owner" : "but not decide";
  const rights = may(actor, "decide approvals") ? "" : ` The ${actor.role} role can follow them, ${when}.`;
  return (
    <>
      <PageHeader
        title="Approvals"
        description={`${whose} that wait for a person before they run.${rights}`}
      />
      <Tabs
        label="Requests"
        tabs={[
          { label: "Pending", href: "/approvals", current: current === "pending", count: pendingCount },
          { label: "Settled", href: "/approvals?status=settled", current: current === "settled" },
          { label: "Standing", href: STANDING_PATH, current: current === "standing" },
        ]}
      />
    </>
  );
}
