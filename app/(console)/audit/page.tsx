import { ScrollText } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ChangeList, subjectFilter } from "@/components/audit/change-list";
import { CheckpointPanel, SaveCheckpoint } from "@/components/audit/checkpoint-panel";
import { VerifyLog } from "@/components/audit/verify-log";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { getAuditState } from "@/lib/audit/views";
import { nameThingsIn } from "@/lib/insights/change-names";
import { listChanges } from "@/lib/insights/changes";
import { traceFilterChoices } from "@/lib/insights/trace-filters";
import { makeCheckpointAction, verifyLogAction } from "./actions";

export const metadata = { title: "Audit log" };

export default consolePage("see the audit log", async ({ context, actor, query }) => {
  const { subject, agent, cursor } = query;
  const { items, next } = await listChanges(context, actor, { subject, agent, cursor, limit: 50 });
  const nameOf = await nameThingsIn(context, items);
  const { agents } = await traceFilterChoices(context, actor);
  const agentOptions = agents.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Who changed what, and by which route. Calls and the decisions on them are in their traces."
        actions={
          <>
            <SaveCheckpoint make={makeCheckpointAction} />
            <VerifyLog verify={verifyLogAction} />
          </>
        }
      />
      <CheckpointPanel state={await getAuditState(context, actor)} />
      <FilterBar filters={[subjectFilter, { name: "agent", label: "Agent", options: agentOptions }]} />
      {items.length > 0 ? (
        <ChangeList changes={items} nameOf={nameOf} />
      ) : (
        <EmptyState
          icon={ScrollText}
          title="No change matches"
          action={<ButtonLink href="/audit">Show all changes</ButtonLink>}
        />
      )}
      <Pagination next={next} />
    </>
  );
});
