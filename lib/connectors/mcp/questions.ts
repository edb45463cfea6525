import { type Clock, MINUTE } from "@/lib/core/clock";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { CallerChannel, Questions, SourceFault } from "../connector";
import { cancelled, timedOut } from "../faults";
import { CANCELLED, CLOSED } from "./peer";

/** How long a person may take over a source's question. */
export const ANSWER_WAIT_MS = 10 * MINUTE;

/** The client capability that each kind of question needs. */
const CAPABILITY_FOR = new Map([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);

export type Question = Questions[string];

export type Reply = { answers: JsonObject } | { fault: SourceFault };

export function toQuestion(request: Json | undefined): Question | undefined {
  const { method, params } = objectOr(request);
  if (typeof method !== "string" || !CAPABILITY_FOR.has(method)) return undefined;
  return isJsonObject(params) ? { method, params } : { method };
}

/** The part of a caller's capabilities that Gatehouse can relay. */
export function relayedCapabilities({ ask, capabilities }: CallerChannel): JsonObject {
  const relayed: JsonObject = {};
  if (!ask || !capabilities) return relayed;
  for (const name of CAPABILITY_FOR.values()) {
    if (isJsonObject(capabilities[name])) relayed[name] = capabilities[name];
  }
  return relayed;
}

export function canAnswer(channel: CallerChannel, { method, params }: Question): boolean {
  const declared = relayedCapabilities(channel)[CAPABILITY_FOR.get(method) ?? ""];
  if (!isJsonObject(declared)) return false;
  if (method !== "elicitation/create") return true;
  // An elicitation capability that names no mode means forms.
  return params?.mode === "url" ? "url" in declared : "form" in declared || !("url" in declared);
}

/** Puts a source's questions to callers, and ends each wait when time is up or the connection closes. */
export class Asker {
  private readonly clock: Clock;
  private readonly waits = new Set<(reply: Reply) => void>();

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** Never rejects. */
  ask(channel: CallerChannel, questions: Questions): Promise<Reply> {
    if (channel.signal?.aborted) return Promise.resolve({ fault: CANCELLED });
    return new Promise((resolve) => {
      const finish = (reply: Reply) => {
        cancelTimer();
        channel.signal?.removeEventListener("abort", onAbort);
        this.waits.delete(finish);
        resolve(reply);
      };
      const onAbort = () => finish({ fault: CANCELLED });
      const cancelTimer = this.clock.after(ANSWER_WAIT_MS, () =>
        finish({
          fault: timedOut(`Nobody answered the source's question within ${ANSWER_WAIT_MS / MINUTE} minutes.`),
        }),
      );
      channel.signal?.addEventListener("abort", onAbort);
      this.waits.add(finish);
      collectAnswers(channel, questions).then(finish);
    });
  }

  close(): void {
    for (const finish of this.waits) finish({ fault: CLOSED });
  }
}

async function collectAnswers(channel: CallerChannel, questions: Questions): Promise<Reply> {
  try {
    const answers = await channel.ask?.(questions);
    if (answers) return { answers };
  } catch {
    // The reason is the caller's own, and may quote the question.
  }
  return { fault: cancelled("The caller did not answer the source's question.") };
}
