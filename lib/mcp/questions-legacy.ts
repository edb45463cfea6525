import { randomUUID } from "node:crypto";
import type { Questions } from "@/lib/connectors/connector";
import { ANSWER_WAIT_MS } from "@/lib/connectors/mcp/questions";
import type { Context } from "@/lib/context";
import { isId } from "@/lib/core/ids";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Exchange } from "./exchange";
import type { Letter, Sender } from "./mail";
import type { Respond } from "./open-call";

export interface OpenQuestion extends Sender {
  /** With nothing if the client will not answer. */
  settle(answer?: JsonObject): void;
}

/** A source's questions for a legacy client: each is a request on the call's stream, answered in a new POST. */
export class StreamedQuestions {
  readonly #exchange: Exchange;
  readonly #openIds = new Set<string>();

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  async ask(questions: Questions): Promise<JsonObject> {
    const answers = Object.entries(questions).map(async ([key, question]) => [
      key,
      await this.#put(question),
    ]);
    return Object.fromEntries(await Promise.all(answers));
  }

  /** Lets the client close its prompts. */
  withdraw(): void {
    for (const id of this.#openIds) {
      this.#exchange.notify("notifications/cancelled", { requestId: id });
      this.#exchange.context.mcp.questions.get(id)?.settle();
    }
  }

  end(respond: Respond, isOver: boolean): void {
    if (isOver) this.withdraw();
    respond(this.#exchange);
  }

  #put(question: Questions[string]): Promise<JsonObject> {
    const { context, caller, client, outlet } = this.#exchange;
    // The id names this process, so that another can pass the answer on.
    const id = `${context.processId}:${randomUUID()}`;

    return new Promise((resolve, reject) => {
      if (outlet.left.aborted) return reject(new Error("The client has left"));
      const settle = (answer?: JsonObject) => {
        cancelTimer();
        this.#openIds.delete(id);
        context.mcp.questions.delete(id);
        if (answer) resolve(answer);
        else reject(new Error("The client did not answer"));
      };
      const cancelTimer = context.clock.after(ANSWER_WAIT_MS, settle);
      this.#openIds.add(id);
      context.mcp.questions.set(id, { runId: caller.run.id, session: client.session, settle });
      outlet.ask(stringifyJson({ jsonrpc: "2.0", id, ...question }));
    });
  }
}

/** Takes a client's JSON-RPC response to the process that asked. */
export async function sendAnswer(context: Context, sender: Sender, response: JsonObject): Promise<void> {
  const questionId = typeof response.id === "string" ? response.id : "";
  const [asker = ""] = questionId.split(":", 1);
  if (!isId("prc", asker)) return;
  const answer = isJsonObject(response.result) ? response.result : undefined;
  await context.mcp.mail.send(asker, { kind: "answer", ...sender, questionId, answer });
}

export function takeAnswer(context: Context, letter: Letter & { kind: "answer" }): void {
  const question = context.mcp.questions.get(letter.questionId);
  if (question?.runId === letter.runId && question.session === letter.session) question.settle(letter.answer);
}
