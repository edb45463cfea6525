import { REMOVED_AGENT } from "@/components/traces/labels";
import { groupLike } from "@/lib/approvals/like";
import type { ApprovalView } from "@/lib/approvals/views";
import { differingNames, shorten, summarize } from "../argument-text";
import { approvalPath, headlineOf, isHeldFor, likePath } from "../request";

/** One request, or several like ones. */
export interface PendingRow {
  /** Stays the same as like requests come and go. */
  key: string;
  href: string;
  count: number;
  tool: string;
  agent: string;
  headline: string | undefined;
  subject: string | undefined;
  /** One request's arguments, or how several differ. */
  detail: string | undefined;
  warning: string | undefined;
  /** As in "1 of 2", once someone has approved. */
  votes: string | undefined;
  expiresAt: string;
}

/** A grave call or a request for a tool is never approved with others, so it has a row of its own. */
export function toPendingRows(requests: ApprovalView[]): PendingRow[] {
  const keyed = requests.map((request) => ({
    ...request,
    likeKey: isGrave(request) || isHeldFor(request, "tool_request") ? request.id : request.likeKey,
  }));
  return groupLike(keyed).flatMap(([first, ...others]) => {
    if (!first) return [];
    return others.length === 0 ? toRow(first) : toGroupRow(first, [first, ...others]);
  });
}

const isGrave = ({ summary }: ApprovalView) => summary?.grave !== undefined;

function toRow(request: ApprovalView): PendingRow {
  const { id, likeKey, tool, agent, preview, summary, requirements, expiresAt } = request;
  const partlyMet = requirements.find(({ missing, quorum }) => missing > 0 && missing < quorum);
  const withoutPreview = summary ? "Large arguments. Open it to read them." : undefined;
  return {
    key: likeKey,
    href: approvalPath(id),
    count: 1,
    tool,
    agent: agent ?? REMOVED_AGENT,
    headline: headlineOf(request),
    subject: preview?.subject,
    detail: preview ? summarize(preview.arguments) : withoutPreview,
    warning: warningOf(request),
    votes: partlyMet && `${partlyMet.quorum - partlyMet.missing} of ${partlyMet.quorum}`,
    expiresAt,
  };
}

function toGroupRow(first: ApprovalView, group: ApprovalView[]): PendingRow {
  const names = differingNames(group.flatMap(({ preview }) => (preview ? [preview.arguments] : [])));
  const row = toRow(first);
  return {
    ...row,
    href: likePath(first.id),
    count: group.length,
    headline: undefined,
    subject: group.every(({ preview }) => preview?.subject === row.subject) ? row.subject : "several users",
    detail: names.length > 0 ? `They differ in ${shorten(names.join(", "))}` : undefined,
    votes: undefined,
    expiresAt: group.map(({ expiresAt }) => expiresAt).sort()[0] ?? row.expiresAt,
  };
}

function warningOf(request: ApprovalView): string | undefined {
  if (isHeldFor(request, "follows_unknown")) return "May have happened";
  if (isGrave(request)) return "Grave";
  return isHeldFor(request, "after_planted") ? "Planted instructions" : undefined;
}
