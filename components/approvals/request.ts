import type { ApprovalView } from "@/lib/approvals/views";
import { NO_PREVIEW_SENTENCE } from "@/lib/connectors/preview";

/** What the call does, in Gatehouse's words. Undefined if it cannot tell, or the viewer may not know. */
export function headlineOf({ summary }: Pick<ApprovalView, "summary">): string | undefined {
  return summary?.sentence === NO_PREVIEW_SENTENCE ? undefined : summary?.sentence;
}

export function isHeldFor({ reasons }: Pick<ApprovalView, "reasons">, reason: string): boolean {
  return reasons.some(({ code }) => code === reason);
}

export const approvalPath = (id: string) => `/approvals/${id}`;
export const likePath = (id: string) => `/approvals/${id}/like`;
export const STANDING_PATH = "/approvals/standing";
