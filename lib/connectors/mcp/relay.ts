import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { METHOD_NOT_FOUND } from "./messages";
import type { Peer } from "./peer";
import type { Pending } from "./pending";
import { type Asker, canAnswer, type Question, toQuestion } from "./questions";

const INTERNAL_ERROR = -32603;

/** A source that asks without waiting for answers must not flood a caller. */
const MAX_OPEN_QUESTIONS = 256;

/** Carries what a source says during a call to that call's caller, and to nobody else. */
export class Relay {
  private readonly peer: Peer;
  private readonly asker: Asker;
  /** For each of the source's open questions, by its id, what starts the time-outs again. */
  private readonly openQuestions = new Map<Json, () => void>();

  constructor(peer: Peer, asker: Asker) {
    this.peer = peer;
    this.asker = asker;
  }

  receive(message: JsonObject, via?: Pending): void {
    const { id, method } = message;
    const params = objectOr(message.params);
    if (id !== undefined && id !== null) {
      void this.answer(id, message, via).then((response) => this.peer.tell({ id, ...response }));
    } else if (method === "notifications/progress") {
      this.relayProgress(params, via);
    } else if (method === "notifications/message") {
      // Unlike a question, a log may come long after its call was answered.
      if (!via && this.peer.inFlight.hasServedSeveralRuns) return;
      const channels = this.possibleOrigins(via).map(({ options }) => options.call?.channel);
      atBestEffort(() => channels.findLast((channel) => channel?.onLog)?.onLog?.(params));
    } else if (method === "notifications/cancelled") {
      this.openQuestions.get(params.requestId ?? null)?.();
    }
  }

  private relayProgress({ progressToken, ...progress }: JsonObject, via?: Pending): void {
    const pending = this.peer.inFlight.get(progressToken);
    if (!pending?.options.call || (via && via !== pending)) return;
    this.peer.inFlight.extend(pending);
    atBestEffort(() => pending.options.call?.channel.onProgress?.(progress));
  }

  private possibleOrigins(via?: Pending): Pending[] {
    return via ? [via] : this.peer.inFlight.callsOfSoleRun();
  }

  private async answer(id: Json, request: JsonObject, via?: Pending): Promise<JsonObject> {
    if (request.method === "ping") return { result: {} };
    const question = toQuestion(request);
    // One caller's roots would change a shared session for everyone.
    if (!question || question.method === "roots/list") return refusal(METHOD_NOT_FOUND, "Method not found");
    return this.relayQuestion(id, question, this.possibleOrigins(via));
  }

  private async relayQuestion(id: Json, question: Question, origins: Pending[]): Promise<JsonObject> {
    if (origins.length === 0) return refusal(INTERNAL_ERROR, "Gatehouse cannot tell which caller to ask.");
    if (
      this.openQuestions.has(id) ||
      origins.every(({ openQuestions }) => openQuestions >= MAX_OPEN_QUESTIONS)
    ) {
      return refusal(INTERNAL_ERROR, "Too many questions are open.");
    }
    const channel = origins
      .map(({ options }) => options.call?.channel)
      .findLast((candidate) => candidate && canAnswer(candidate, question));
    if (!channel) return refusal(METHOD_NOT_FOUND, `The caller does not support ${question.method}.`);

    const resume = this.pauseTimeouts(id, origins);
    const reply = await this.asker.ask(channel, { question });
    resume();
    if ("fault" in reply) return refusal(INTERNAL_ERROR, reply.fault.message);
    const result = reply.answers.question;
    return isJsonObject(result) ? { result } : refusal(INTERNAL_ERROR, "The caller gave no answer.");
  }

  private pauseTimeouts(id: Json, origins: Pending[]): () => void {
    const resume = () => {
      if (this.openQuestions.get(id) !== resume) return;
      this.openQuestions.delete(id);
      for (const pending of origins) {
        pending.openQuestions--;
        if (!pending.settled) this.peer.inFlight.extend(pending);
      }
    };
    for (const pending of origins) pending.openQuestions++;
    this.openQuestions.set(id, resume);
    return resume;
  }
}

function refusal(code: number, message: string): JsonObject {
  return { error: { code, message } };
}

function atBestEffort(notify: () => void): void {
  try {
    notify();
  } catch {
    // A notification that one caller cannot take must not break the stream that others share.
  }
}
