import { randomUUID } from "node:crypto";
import { INVALID_PARAMS } from "@modelcontextprotocol/server";
import type { Questions } from "@/lib/connectors/connector";
import { ANSWER_WAIT_MS } from "@/lib/connectors/mcp/questions";
import { digestJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import type { Exchange } from "./exchange";
import type { OpenCall, Respond } from "./open-call";
import type { RpcError } from "./rpc";

export const STALE_STATE: RpcError = {
  code: INVALID_PARAMS,
  message:
    "REQUEST_STATE_INVALID: The requestState is used up, has expired or belongs to another call. Check whether the call took effect before making it anew.",
};

interface Round {
  questions: Questions;
  resolve(answers: JsonObject): void;
  reject(reason: Error): void;
}

/**
 * A source's questions for a modern client. They end the exchange with `input_required`, and the call stays parked
 * in this process until the client repeats it with the answers. So it is judged, executed and traced once.
 */
export class ParkedQuestions {
  readonly call: OpenCall;
  /** The first is with the client. */
  readonly #rounds: Round[] = [];
  #unpark: (() => void) | undefined;
  /** Set if the outcome came while the call was parked. */
  #respond: Respond | undefined;
  /** A client that knows what it will be asked may answer with its first request. */
  #earlyAnswers: JsonObject;

  constructor(call: OpenCall) {
    this.call = call;
    this.#earlyAnswers = objectOr(call.exchange.request.params.inputResponses);
  }

  ask(questions: Questions): Promise<JsonObject> {
    const early = this.#earlyAnswers;
    this.#earlyAnswers = {};
    if (Object.keys(questions).every((key) => Object.hasOwn(early, key))) return Promise.resolve(early);

    return new Promise((resolve, reject) => {
      this.#rounds.push({ questions, resolve, reject });
      if (!this.#unpark) this.#putNextRound();
    });
  }

  resume(exchange: Exchange): void {
    this.#unpark?.();
    this.call.continueIn(exchange);
    this.#rounds.shift()?.resolve(objectOr(exchange.request.params.inputResponses));
    if (this.#respond) this.end(this.#respond);
    else this.#putNextRound();
  }

  withdraw(): void {
    this.#unpark?.();
    for (const round of this.#rounds.splice(0)) round.reject(new Error("The client did not answer"));
  }

  end(respond: Respond): void {
    this.#respond = respond;
    if (this.#unpark) return;
    this.withdraw();
    respond(this.call.exchange);
  }

  #putNextRound(): void {
    const [round] = this.#rounds;
    if (!round) return;
    const { exchange } = this.call;
    const { processId, keys, clock, mcp, stopping } = exchange.context;
    if (stopping.aborted) {
      this.withdraw();
      return;
    }

    const ticket = randomUUID();
    const cancelTimer = clock.after(ANSWER_WAIT_MS, () => this.call.cancel());
    mcp.parked.set(ticket, this);
    this.#unpark = () => {
      this.#unpark = undefined;
      mcp.parked.delete(ticket);
      cancelTimer();
    };

    const sealed = keys.seal(boundTo(exchange), `${processId} ${ticket}`);
    const requestState = Buffer.from(sealed).toString("base64url");
    exchange.succeed({ resultType: "input_required", inputRequests: round.questions, requestState });
  }
}

/** Where the call is parked. Undefined unless the state was given to this run, for this very call. */
export function readRequestState(exchange: Exchange): { processId: string; ticket: string } | undefined {
  const state = exchange.request.params.requestState;
  if (typeof state !== "string") return undefined;
  const sealed = Buffer.from(state, "base64url");
  // Decoding skips stray characters, so a state with some added would otherwise pass.
  if (sealed.toString("base64url") !== state) return undefined;
  const [processId, ticket] = exchange.context.keys.tryOpen(boundTo(exchange), sealed)?.split(" ") ?? [];
  return processId && ticket ? { processId, ticket } : undefined;
}

function boundTo({ caller, request: { method, params } }: Exchange): string {
  const call = digestJson([method, params.name ?? params.uri ?? null, params.arguments ?? {}]);
  return `MCP request state of ${caller.run.id} for ${call}`;
}
