import { groupsOf, requirementsOf } from "@/lib/approvals/requirements";
import { decidersOf } from "@/lib/approvals/rights";
import { findApproval } from "@/lib/approvals/undecided";
import type { Context } from "@/lib/context";
import type { Prisma } from "@/lib/db/generated/client";
import type { QueuedEvent } from "@/lib/notifications/events";
import type { Message } from "@/lib/notifications/message";
import { approvalMessage } from "./approval-message";
import { pathOf } from "./paths";

const MOST_TOOLS_NAMED = 20;

/** An event, put into words at the moment of sending. */
export interface News {
  message: Message;
  /** For a request, the approver groups that it is put to. */
  groups?: string[];
  /** Those whom it concerns. */
  people(): Promise<{ email: string }[]>;
}

/** Undefined if what the event was about is no more. */
export async function newsOf(context: Context, event: QueuedEvent): Promise<News | undefined> {
  if ("approvalId" in event) return approvalNews(context, event.approvalId);

  const link = { label: "Open in Gatehouse", url: context.site.url + pathOf(event) };
  const words = await wordsFor(context, event);
  const where: Prisma.UserWhereInput =
    event.type === "test" ? { id: event.userId } : { role: "admin", disabledAt: null };
  return (
    words && {
      message: { facts: [], data: {}, link, ...words },
      people: () => context.db.user.findMany({ where, select: { email: true } }),
    }
  );
}

async function approvalNews(context: Context, approvalId: string): Promise<News | undefined> {
  const approval = await findApproval(context.db, approvalId);
  if (!approval) return undefined;
  const requirements = requirementsOf(approval);
  return {
    message: await approvalMessage(context, approval),
    groups: requirements.flatMap(groupsOf),
    people: () => decidersOf(context.db, { agentId: approval.call.agentId, requirements }),
  };
}

type Words = Pick<Message, "title" | "sentence"> & Partial<Message>;

async function wordsFor(
  context: Context,
  event: Exclude<QueuedEvent, { approvalId: string }>,
): Promise<Words | undefined> {
  switch (event.type) {
    case "test":
      return { title: "A test from Gatehouse", sentence: "This channel works." };
    case "alert":
      return { title: event.title, sentence: event.sentence };
    case "tool.quarantined":
      return quarantineWords(context, event);
  }
}

/** Names only: a quarantined tool's description is the very text that nobody has reviewed. */
async function quarantineWords(
  { db }: Context,
  { sourceId, toolIds }: { sourceId: string; toolIds: string[] },
) {
  const source = await db.source.findUnique({
    where: { id: sourceId },
    select: {
      name: true,
      tools: { where: { id: { in: toolIds } }, select: { exposedName: true }, orderBy: { id: "asc" } },
    },
  });
  if (!source?.tools.length) return undefined;

  const tools = source.tools.map(({ exposedName }) => exposedName);
  const [count, them] = tools.length === 1 ? ["1 tool", "it"] : [`${tools.length} tools`, "them"];
  const more = tools.length > MOST_TOOLS_NAMED ? ` and ${tools.length - MOST_TOOLS_NAMED} more` : "";
  return {
    title: `Quarantined: ${count} of ${source.name}`,
    sentence: `The source ${source.name} added or changed ${count}. No agent can call ${them} until an admin accepts ${them}.`,
    facts: [{ label: "Tools", text: tools.slice(0, MOST_TOOLS_NAMED).join(", ") + more }],
    data: { sourceId, source: source.name, tools },
  };
}
