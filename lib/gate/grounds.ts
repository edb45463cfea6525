import type { Grounds, Origin } from "@/lib/approvals/question";
import { ANY_APPROVER, type Requirement } from "@/lib/approvals/requirements";
import { secondsIn } from "@/lib/core/duration";
import type { Approvers } from "@/lib/policy/approvers";
import type { Decision } from "@/lib/policy/decide";
import type { Judgement } from "./judge";

/** Each holding rule that names approvers makes its own requirement. All other reasons share one, which any approver meets. */
export function groundsFor({ decision, details, personal }: Judgement): Grounds {
  const { reasons } = decision;
  const requirements = namedApprovers(decision).map(([rule, approvers]) =>
    toRequirement(rule, personal ? withoutSelfApproval(approvers) : approvers),
  );
  if (requirements.length === 0 || requirements.length < reasons.length) requirements.push(ANY_APPROVER);
  const origins = new Map<string, Origin>();
  for (const { traceId, tool, source } of details.flow?.from ?? []) {
    if (traceId) origins.set(traceId, { traceId, tool, source });
  }
  return { reasons, requirements, origins: [...origins.values()] };
}

/** The shortest expiry that a holding rule sets, if one does. */
export function secondsToDecide(decision: Decision): number | undefined {
  const stated = namedApprovers(decision).flatMap(([, { expires = "" }]) => secondsIn(expires) ?? []);
  return stated.length > 0 ? Math.min(...stated) : undefined;
}

/** Whether every reason to hold a call is a rule that leaves it to the person at the terminal. */
export function isForTheTerminal(decision: Decision): boolean {
  const asking = namedApprovers(decision).filter(([, { terminal }]) => terminal);
  return decision.verdict === "hold" && asking.length === decision.reasons.length;
}

function namedApprovers({ reasons, rulings }: Decision): [rule: string, approvers: Approvers][] {
  return rulings.flatMap(({ rule: { name, approvers } }) =>
    approvers && reasons.includes(`rule:${name}`) ? [[name, approvers]] : [],
  );
}

/** A rule that asks for a group or a quorum wants a second pair of eyes, and a personal agent's call is its owner's own. */
function withoutSelfApproval(approvers: Approvers): Approvers {
  const { group, groups, quorum = 1, owner = false } = approvers;
  return group || groups || quorum > 1 ? { ...approvers, owner } : approvers;
}

function toRequirement(rule: string, { group, groups, quorum = 1, owner, escalate }: Approvers): Requirement {
  return {
    rule,
    groups: groups ?? (group ? [group] : []),
    quorum,
    owner,
    escalate: escalate && { afterSeconds: secondsIn(escalate.after) ?? 0, to: [escalate.to].flat() },
  };
}
