import type { Clock } from "@/lib/core/clock";
import type { JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import type { CallerChannel, Delivery, Questions } from "../connector";
import { misbehaved } from "../faults";
import { type Asker, canAnswer, toQuestion } from "./questions";

export const MAX_ROUNDS = 10;

/** A round with nothing to ask is the source's way of saying "not yet". */
const STATE_ONLY_PAUSE_MS = 250;

const MISSING_CAPABILITY = -32021;

export interface Conversation {
  clock: Clock;
  asker: Asker;
  channel: CallerChannel;
  /** Sends the call again, with these members added to its params. */
  resend(continuation: JsonObject): Promise<Delivery>;
}

/** Carries a 2026-era call on from an `input_required` result, until the source gives another kind of answer. */
export async function finishRounds(first: JsonObject, conversation: Conversation): Promise<Delivery> {
  let result = first;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const delivery = await playRound(result, conversation);
    // The source has seen the call, and may have begun on it.
    if (delivery.kind === "not_sent") return { kind: "lost", fault: delivery.fault };
    if (delivery.kind !== "answered" || !needsInput(delivery.result)) return delivery;
    result = delivery.result;
  }
  return { kind: "lost", fault: misbehaved(`The source still wanted input after ${MAX_ROUNDS} rounds.`) };
}

export function needsInput(result: JsonObject): boolean {
  return result.resultType === "input_required";
}

async function playRound(
  result: JsonObject,
  { clock, asker, channel, resend }: Conversation,
): Promise<Delivery> {
  const { requestState } = result;
  const continuation: JsonObject = typeof requestState === "string" ? { requestState } : {};

  const asked: [string, Questions[string]][] = [];
  for (const [key, request] of Object.entries(objectOr(result.inputRequests))) {
    const question = toQuestion(request);
    if (!question)
      return { kind: "lost", fault: misbehaved("The source asked a question of an unknown kind.") };
    if (!canAnswer(channel, question)) {
      const message = `The source needs ${question.method}, which this client does not support.`;
      return { kind: "refused", error: { code: MISSING_CAPABILITY, message } };
    }
    asked.push([key, question]);
  }

  if (asked.length > 0) {
    const reply = await asker.ask(channel, Object.fromEntries(asked));
    if ("fault" in reply) return { kind: "lost", fault: reply.fault };
    continuation.inputResponses = reply.answers;
  } else if ("requestState" in continuation) {
    await new Promise<void>((resolve) => clock.after(STATE_ONLY_PAUSE_MS, resolve));
  } else {
    // Sending the same call again, with nothing added, could run it twice.
    return { kind: "lost", fault: misbehaved("The source wanted input, but did not say what.") };
  }
  return resend(continuation);
}
