import { consolePage } from "@/app/_console/console-page";
import { DrillNotices } from "@/app/_console/drill-notices";
import { LikeGroup } from "@/components/approvals/inbox/like-group";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { getLikeRequests } from "@/lib/insights/like-requests";
import { decideGroupAction } from "../../actions";

export const metadata = { title: "Like requests" };

export default consolePage<{ id: string }>("any role", async ({ context, actor, params }) => {
  const { agent, tool, reasons, items, hasMore } = await getLikeRequests(context, actor, params.id);
  return (
    <>
      <PageHeader
        back={{ label: "Approvals", href: "/approvals" }}
        title={
          <>
            <span className="font-normal text-muted">Like requests from</span> {agent ?? REMOVED_AGENT}{" "}
            <span className="font-normal text-muted">to run</span>{" "}
            <span className="font-mono text-[0.92em]">{tool}</span>
          </>
        }
        description={reasons.map(({ message }) => message).join(" ")}
      />
      <LikeGroup key={params.id} requests={items} decide={decideGroupAction} />
      <DrillNotices context={context} actor={actor} />
      {hasMore && <Notice>More may be waiting. They appear once these are decided.</Notice>}
    </>
  );
});
