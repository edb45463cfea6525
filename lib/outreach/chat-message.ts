import { openRequest } from "@/lib/approvals/held-call";
import { openSummary } from "@/lib/approvals/kept-preview";
import { maskedView } from "@/lib/approvals/shown";
import type { Context } from "@/lib/context";
import { stringifyJson } from "@/lib/json/stringify";
import type { Message } from "@/lib/notifications/message";
import { argumentsFit } from "@/lib/notifications/slack/blocks";

/** Nothing longer is masked only to find that it does not fit. */
const LONGEST_TRIED = 16_000;

const TOO_LONG = {
  label: "Arguments",
  text: "Too long to show here, so it can be approved only in the console.",
};

/** People approve from chat on what the message says. Unless that is an enforced effect, it shows all of the arguments. */
export async function forChat(context: Context, message: Message): Promise<Message> {
  const { question, facts } = message;
  if (!question || question.needsConsole) return message;

  const { db, keys } = context;
  // After an edit these may be newer than the question, whose buttons then no longer count.
  const approval = await db.approval.findUniqueOrThrow({
    where: { id: question.approvalId },
    select: { id: true, sealedSummary: true, call: { select: { id: true, sealedRequest: true } } },
  });
  const { call } = approval;
  if (openSummary(keys, approval)?.enforced) return message;
  if (!call.sealedRequest) return { ...message, question: { ...question, needsConsole: true } };

  const { arguments: args, restorations } = openRequest(keys, call.id, call.sealedRequest);
  const mayFit = stringifyJson(args).length <= LONGEST_TRIED;
  const shown = mayFit && stringifyJson(maskedView(context, restorations)(args));
  return shown && argumentsFit(shown)
    ? { ...message, question: { ...question, arguments: shown } }
    : { ...message, facts: [...facts, TOO_LONG], question: { ...question, needsConsole: true } };
}
