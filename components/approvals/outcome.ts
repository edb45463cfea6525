import { explainCode } from "@/components/traces/codes";
import { statusLabels } from "@/components/traces/labels";
import type { Tone } from "@/components/ui/badge";
import type { ApprovalView } from "@/lib/approvals/views";

export interface Outcome {
  label: string;
  tone: Tone;
  title: string;
  detail?: string;
}

const titles = {
  pending: "Waiting for a decision",
  running: "Approved, and running now",
  done: "Approved, and it ran",
  failed: "Approved, but it failed",
  denied: "Approved, but denied when it was judged again. It did not run",
  rejected: "Rejected. It did not run",
  expired: "Expired. It did not run",
  cancelled: "Cancelled. It did not run",
  unknown: "Approved and sent, but the outcome is unknown",
};

/** Where a request stands: its own decision, and then what became of its call. */
export function outcomeOf(approval: Omit<ApprovalView, "preview">, sourceIsDown = false): Outcome {
  const { callStatus, callCode, supersededBy, awaitsRetry } = approval;
  if (approval.drill) {
    const { result, message, tell } = approval.drill;
    return { label: "Drill", tone: result === "caught" ? "success" : "accent", title: message, detail: tell };
  }
  if (supersededBy) {
    return {
      label: "Held again",
      tone: "neutral",
      title: "Approved, but held again",
      detail:
        "Its effect, or the reason to hold it, had changed. Nothing was done, and a new request was opened.",
    };
  }
  if (callStatus !== "approved") {
    const detail = callStatus === "rejected" ? undefined : explainCode(callCode);
    return { ...statusLabels[callStatus], title: titles[callStatus], detail };
  }

  const approved = { label: "Approved", tone: "accent" } as const;
  if (awaitsRetry) {
    return {
      ...approved,
      title: "Approved, and waiting for its caller to ask again",
      detail:
        "The caller left before it heard that the call was held. It runs only if the same call comes again before the time is up.",
    };
  }
  if (!sourceIsDown) return { ...approved, title: "Approved, and about to run" };
  return {
    ...approved,
    title: "Approved, and waiting for its source",
    detail: "The source cannot be reached. The call runs if it comes back before the time is up.",
  };
}
