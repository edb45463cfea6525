import type { ApprovalDetail } from "@/lib/approvals/views";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import { codingRules } from "@/lib/policy/coding/rules";
import { readRules } from "@/lib/policy/store";
import type { CallDetails } from "@/lib/records/entry";

export interface HeldByPolicy {
  /** The rules that held the call, as they were then. Only built-in ones for someone who may not see the policy. */
  rules: { name: string; description?: string }[];
  /** The arguments to be approved are not those that the agent sent. */
  changedArguments: boolean;
  /** The rules that changed them, each with its outcome. */
  changes: string[];
}

/** The policy's part in one approval, from the record of its hold or its latest edit. */
export async function findHeldByPolicy(
  context: Context,
  actor: Actor,
  approval: ApprovalDetail,
): Promise<HeldByPolicy> {
  const { db, keys, snapshots } = context;
  const holds = await db.record.findMany({
    where: { traceId: approval.callId, kind: { in: ["call.held", "call.edited"] } },
    orderBy: { id: "asc" },
  });
  const details = holds
    .map(({ data }) => data as CallDetails)
    .findLast(({ approvalId }) => approvalId === approval.id);
  const { policyVersion = 0, rules: outcomes = {}, sentArguments } = details ?? {};

  const codes = new Set(approval.reasons.map(({ code }) => code));
  const showsRules = may(actor, "see the policy") && [...codes].some((code) => code.startsWith("rule:"));
  const { policy } = snapshots.latest;
  const rulesThen = async () =>
    policy.version === policyVersion ? policy.rules : readRules(db, keys, policyVersion);

  return {
    rules: [...(showsRules ? await rulesThen() : []), ...codingRules]
      .filter(({ name }) => codes.has(`rule:${name}`))
      .map(({ name, description }) => ({ name, description })),
    changedArguments: sentArguments !== undefined,
    changes: Object.entries(outcomes).flatMap(([name, outcome]) => {
      const changed = /^changed (?!nothing$)(.*)$|\(changed (.*)\)$/s.exec(outcome);
      return changed ? `The rule “${name}” changed ${changed[1] ?? changed[2]}.` : [];
    }),
  };
}
