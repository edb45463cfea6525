import { z } from "zod";
import { SECOND } from "@/lib/core/clock";

// Browser code may import this file.

export const requirementSchema = z.object({
  rule: z.string().nullable().describe("Null for the reasons that name no approvers."),
  groups: z.array(z.string()).describe("Empty for every admin and approver."),
  quorum: z.number().int(),
  owner: z.boolean().optional().describe("Whether the agent's owner may decide, if the rule says."),
  escalate: z.object({ afterSeconds: z.number(), to: z.array(z.string()) }).optional(),
  escalated: z.boolean().optional().describe("The groups under `escalate` may now decide too."),
});

/** Whose approval one reason to hold a call asks for. A request is approved when all of its own are met. */
export type Requirement = z.output<typeof requirementSchema>;

export const ANY_APPROVER: Requirement = { rule: null, groups: [], quorum: 1 };

export function requirementsOf(approval: { requirements: unknown }): Requirement[] {
  return approval.requirements as Requirement[];
}

/** Its first vote settles it, so there is never another to look up. */
export function takesOneVote(approval: { requirements: unknown }): boolean {
  const [first, second] = requirementsOf(approval);
  return first?.quorum === 1 && !second;
}

interface CastVote {
  revision: number;
  decision: "approve" | "reject";
  countsFor: number[];
}

/** How many more people each requirement needs. */
export function missingVotes(approval: { requirements: unknown; revision: number }, votes: CastVote[]) {
  const inFavour = votes.filter(
    ({ revision, decision }) => revision === approval.revision && decision === "approve",
  );
  return requirementsOf(approval).map(({ quorum }, position) =>
    Math.max(0, quorum - inFavour.filter(({ countsFor }) => countsFor.includes(position)).length),
  );
}

/** Marks the requirements whose time to escalate has come, and tells when the next one's does. */
export function escalateDue(requirements: Requirement[], askedAt: number, now: number) {
  const dueAt = ({ escalate }: Requirement) => askedAt + (escalate?.afterSeconds ?? Infinity) * SECOND;
  const next = Math.min(...requirements.map(dueAt).filter((at) => at > now));
  return {
    requirements: requirements.map((each) => (dueAt(each) <= now ? { ...each, escalated: true } : each)),
    escalateAt: Number.isFinite(next) ? new Date(next) : null,
  };
}

/** Whether the rules now ask for people whom the approval did not. */
export function asksForOthers(current: Requirement[], approved: Requirement[]): boolean {
  const spell = ({ rule, groups, quorum, owner }: Requirement) =>
    JSON.stringify([rule, groups, quorum, owner]);
  const met = new Set(approved.map(spell));
  return current.some((requirement) => requirement.rule !== null && !met.has(spell(requirement)));
}

/** The groups that may decide now. Empty if any admin or approver will do. */
export function groupsOf({ groups, escalate, escalated }: Requirement): string[] {
  return groups.length > 0 && escalated ? [...new Set([...groups, ...(escalate?.to ?? [])])] : groups;
}
