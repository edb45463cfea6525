import { consolePage } from "@/app/_console/console-page";
import { RequestCard } from "@/components/agents/request/request-card";
import { ApprovalCard } from "@/components/approvals/approval-card";
import type { PreviewSource } from "@/components/approvals/use-preview";
import type { CallPreview } from "@/lib/approvals/schemas";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { viewToolRequest } from "@/lib/gate/requests/request-view";
import { getApprovalCard } from "@/lib/insights/approval-card";
import { stringifyJson } from "@/lib/json/stringify";
import { dismissFindingAction } from "../../findings/actions";
import {
  decideApprovalAction,
  editApprovalAction,
  proposeStandingAction,
  readPreviewAction,
  revealApprovalAction,
} from "../actions";

export const metadata = { title: "Approval" };

const MOST_SENT_WITH_PAGE = 50_000;

const actions = {
  decide: decideApprovalAction,
  edit: editApprovalAction,
  read: readPreviewAction,
  reveal: revealApprovalAction,
  propose: proposeStandingAction,
  dismiss: dismissFindingAction,
};

export default consolePage<{ id: string }>("any role", async ({ context, actor, params }) => {
  const { preview, ...card } = await getApprovalCard(context, actor, params.id);
  if (card.tool === REQUEST_TOOL) {
    const request = await viewToolRequest(context, actor, { ...card, preview });
    return <RequestCard key={card.id} approval={card} request={request} decide={actions.decide} />;
  }
  return (
    <ApprovalCard key={card.id} card={card} source={toSource(preview)} actor={actor} actions={actions} />
  );
});

function toSource(preview: CallPreview | null): PreviewSource {
  if (!preview) return "absent";
  const text = stringifyJson(preview);
  return text.length > MOST_SENT_WITH_PAGE ? "large" : { text };
}
