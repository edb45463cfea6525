import { endHeldCalls } from "@/lib/approvals/end";
import { holdAgain } from "@/lib/approvals/open";
import type { Context } from "@/lib/context";
import type { HeldCall } from "@/lib/db/generated/client";
import { refund } from "@/lib/policy/budgets";
import { editNotice } from "./edit-notice";
import { execute } from "./execute";
import { sealAnswer } from "./kept-answer";
import { type Judged, previewOf, questionOf } from "./question";
import { settle } from "./settle";
import { channelOfWaiter } from "./waiters";

/** Runs a held call that this process has claimed, and keeps its answer for whoever waits. */
export async function runClaimed(context: Context, held: HeldCall, judged: Judged): Promise<void> {
  const { call, proposal } = judged;
  const edited = editNotice(context, proposal);
  if (edited) call.notices.unshift(edited);

  const execution = await execute(context, call, channelOfWaiter(context, held.id));
  if (execution.kind === "effect_changed") return askAboutNewEffect(context, held, judged);

  await settle(context, call, execution, (db, answer) => {
    // Notices go with a result, and an agent that gets none must hear of the edit all the same.
    const told = edited && !answer.result ? { ...answer, message: `${answer.message} ${edited}` } : answer;
    return endHeldCalls(
      db,
      // Another process may have taken this one for dead meanwhile. The real outcome is better news.
      { id: held.id, status: { in: ["running", "unknown"] } },
      {
        status: answer.status,
        code: answer.code ?? null,
        sealedAnswer: sealAnswer(context.keys, held.id, told),
      },
      new Date(context.clock.now()),
    );
  });
}

/** The source changed nothing, so the call goes back to people with what it would do now. */
async function askAboutNewEffect(context: Context, held: HeldCall, judged: Judged): Promise<void> {
  await refund(context, judged.call.charges);
  try {
    const question = questionOf(context, judged, await previewOf(context, judged), ["effect_changed"]);
    await holdAgain(context, held, "running", question);
  } catch (error) {
    context.inFlight.unrecorded.add(held.id);
    throw error;
  }
}
