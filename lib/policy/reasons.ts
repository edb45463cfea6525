import type { HoldReason } from "./decide";

/** Why a call was held, as an approver reads it. */
export const holdExplanations: Record<HoldReason, string> = {
  destructive: "The tool is classed as destructive.",
  follows_unknown:
    "An identical call was sent before and its outcome is unknown. It may already have happened.",
};
