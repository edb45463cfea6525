import { consolePage } from "@/app/_console/console-page";
import { ApprovalCard } from "@/components/approvals/approval-card";
import { getApprovalCard } from "@/lib/insights/approval-card";
import { decideApprovalAction, readArgumentsAction } from "../actions";

export const metadata = { title: "Approval" };

export default consolePage<{ id: string }>("any role", async ({ context, actor, params }) => {
  const card = await getApprovalCard(context, actor, params.id);
  return (
    <ApprovalCard
      key={card.id}
      card={card}
      actor={actor}
      decide={decideApprovalAction}
      readArguments={readArgumentsAction}
    />
  );
});
