import { type HoldingConcern, holdingConcerns } from "@/lib/flow/concerns";

export type HoldReason =
  | "destructive"
  | HoldingConcern
  | "follows_unknown"
  | "arguments_changed"
  | "approvers_changed"
  | "effect_changed"
  | "edited"
  | "tool_request"
  | `rule:${string}`;

const RULE = "rule:";

const explanations = {
  ...holdingConcerns,
  destructive: "The call is classed as destructive.",
  follows_unknown:
    "An identical call was sent before and its outcome is unknown. It may already have happened.",
  arguments_changed: "The rules now give this call other arguments than those that were approved.",
  approvers_changed: "The rules now ask for other approvers than those who approved it.",
  effect_changed: "It would no longer do what was approved, so nothing was changed. This is its effect now.",
  tool_request: "The agent asks for a tool, and no clear match is among those that it may request.",
  edited: "A person edited it. Nothing else holds it now.",
};

/** Why a call was held, as an approver reads it. */
export function explainHold(reason: HoldReason): string {
  return reason.startsWith(RULE)
    ? `The rule “${reason.slice(RULE.length)}” holds it.`
    : explanations[reason as keyof typeof explanations];
}
