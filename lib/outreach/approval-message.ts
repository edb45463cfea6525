import { disclosureOf } from "@/lib/approvals/drill";
import { openSummary, type Summary } from "@/lib/approvals/kept-preview";
import { explainHold, type HoldReason } from "@/lib/approvals/reasons";
import { groupsOf, missingVotes, requirementsOf } from "@/lib/approvals/requirements";
import { isOpen, type OpenApproval } from "@/lib/approvals/undecided";
import type { Context } from "@/lib/context";
import { adminTokenActor } from "@/lib/core/actor";
import { DAY, HOUR, MINUTE } from "@/lib/core/clock";
import { agentName } from "@/lib/core/no-agent";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import type { HeldStatus } from "@/lib/db/generated/enums";
import type { Message } from "@/lib/notifications/message";
import { approvalPath } from "./paths";

const HEADINGS = {
  pending: "Approval needed",
  approved: "Approved",
  rejected: "Rejected",
  expired: "Expired",
  cancelled: "Cancelled",
};

const OUTCOMES: Partial<Record<HeldStatus, string>> = {
  done: "It ran",
  failed: "It failed",
  unknown: "It was sent, and may or may not have happened",
  denied: "It was denied before it ran",
  expired: "It expired before it ran",
  cancelled: "It was cancelled before it ran",
};

export function headlineOf({ clock, keys, snapshots }: Context, approval: OpenApproval) {
  const { agentId, tool } = approval.call;
  const isOverdue = approval.status === "pending" && !isOpen(approval, clock.now());
  const status = isOverdue ? "expired" : approval.status;
  const agent = agentName(snapshots.latest.agents, agentId) ?? "A removed agent";
  const summary = openSummary(keys, approval);
  const sentence = `${summary?.sentence ?? `Runs ${tool}`}.`;
  const deed = tool === REQUEST_TOOL ? "asks for a tool" : `calls ${tool}`;
  return { title: `${HEADINGS[status]}: ${agent} ${deed}`, sentence, status, agent, summary };
}

/** The request as it stands now. Of its call, only the masked sentence is read: never an argument, or a person's note. */
export async function approvalMessage(context: Context, approval: OpenApproval): Promise<Message> {
  const { id: approvalId, revision, call } = approval;
  const { title, sentence, status, agent, summary } = headlineOf(context, approval);
  const waits = status === "pending";
  const grave = summary?.grave !== undefined;
  const isRequest = call.tool === REQUEST_TOOL;
  const reasons = approval.reasons.map((code) => ({ code, message: explainHold(code as HoldReason) }));
  const votes = await votesOn(context, approval);
  const namesFor = (decision: string) =>
    votes
      .filter((vote) => vote.decision === decision)
      .map(({ name }) => name)
      .join(", ");

  const drill = disclosureOf(status, call.drill);
  const facts = {
    Drill: drill && `${drill.message} ${drill.tell}`,
    Agent: agent,
    Tool: call.tool,
    Why: reasons.map(({ message }) => message).join(" "),
    Effect: waits && (isRequest ? "Pick the tool and its duration in the console." : cautionAbout(summary)),
    Edited: revision > 1 && "An approver changed the arguments. Earlier votes do not count.",
    "Approved by": approval.standingId ? "A standing approval" : namesFor("approve"),
    "Rejected by": namesFor("reject"),
    Outcome: status === "approved" && !isRequest && !drill && outcomeOf(approval),
    "Waits for": waits && describeMissing(approval, missingVotes(approval, votes)),
    Expires: waits && describeExpiry(call.expiresAt, context.clock.now()),
    Grave: waits && grave && "It can be approved only in the console.",
  };
  return {
    title: drill ? `A drill: ${agent} never called ${call.tool}` : title,
    sentence,
    facts: Object.entries(facts).flatMap(([label, text]) => (text ? [{ label, text }] : [])),
    link: { label: "Open in Gatehouse", url: context.site.url + approvalPath(approvalId) },
    question: waits ? { approvalId, revision, needsConsole: grave || isRequest } : undefined,
    data: {
      approvalId,
      callId: call.id,
      status,
      revision,
      agent,
      tool: call.tool,
      effect: call.effect,
      grave,
      reasons,
      votes: votes.map(({ voterId, name, decision }) => ({ voterId, name, decision })),
      expiresAt: call.expiresAt.toISOString(),
    },
  };
}

/** Undefined until the approved call has ended. */
function outcomeOf({ id, call }: OpenApproval): string | undefined {
  if (call.approvalId !== id) return "It did not run on this approval, and a new request was opened.";
  const outcome = OUTCOMES[call.status];
  return outcome && `${outcome}${call.code ? ` (${call.code})` : ""}.`;
}

function cautionAbout(summary: Summary | null): string | undefined {
  if (!summary?.previewed) return "Not previewed.";
  if (!summary.enforced) return "Not enforced: what runs may differ.";
  return summary.firesTriggers && "It fires triggers, and what they do is neither previewed nor enforced.";
}

async function votesOn({ db }: Context, { id: approvalId, revision }: OpenApproval) {
  const votes = await db.vote.findMany({ where: { approvalId, revision }, orderBy: { at: "asc" } });
  const users = await db.user.findMany({
    where: { id: { in: votes.map(({ voterId }) => voterId) } },
    select: { id: true, name: true },
  });
  const names = new Map(users.map(({ id, name }) => [id, name])).set(adminTokenActor.id, "The admin token");
  return votes.map((vote) => ({ ...vote, name: names.get(vote.voterId) ?? vote.voterId }));
}

/** Such as "2 approvals from finance or managers". */
function describeMissing(approval: OpenApproval, missing: number[]): string {
  const parts = requirementsOf(approval).flatMap((requirement, position) => {
    const count = missing[position];
    const from = groupsOf(requirement).join(" or ");
    return count ? [`${count} ${count === 1 ? "approval" : "approvals"}${from && ` from ${from}`}`] : [];
  });
  return [...new Set(parts)].join("; ");
}

/** A message is read later, so it gives the time as well as what was left of it. */
function describeExpiry(expiresAt: Date, now: number): string {
  const left = expiresAt.getTime() - now;
  const [unit, name] = left >= 2 * DAY ? [DAY, "days"] : left >= 2 * HOUR ? [HOUR, "hours"] : [MINUTE, "min"];
  const at = expiresAt.toISOString().slice(0, 16).replace("T", " ");
  return `${at} UTC (in ${Math.max(1, Math.round(left / unit))} ${name})`;
}
