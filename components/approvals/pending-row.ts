import { REMOVED_AGENT } from "@/components/traces/labels";
import type { ApprovalView } from "@/lib/approvals/views";
import { summarize } from "./argument-text";
import type { PendingRow } from "./pending-table";

export function toPendingRow(
  { id, tool, agent, preview, reasons, expiresAt }: ApprovalView,
  mayDecide: boolean,
): PendingRow {
  const withoutPreview = mayDecide ? "Large arguments. Open it to read them." : undefined;
  return {
    id,
    tool,
    agent: agent ?? REMOVED_AGENT,
    subject: preview?.subject,
    summary: preview ? summarize(preview.arguments) : withoutPreview,
    followsUnknown: reasons.some(({ code }) => code === "follows_unknown"),
    expiresAt,
  };
}
