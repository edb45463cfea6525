import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { chat } from "./dialects/chat/chat";
import type { Dialect } from "./dialects/dialect";
import { messages } from "./dialects/messages/messages";
import { responses } from "./dialects/responses/responses";
import { StreamOutlet } from "./stream-outlet";
import type { TurnRequest } from "./turn/request";
import { ModelTurn, TRACE_HEADER } from "./turn/turn";

const DIALECTS = { chat, responses, messages };

export interface LocalTurn extends Pick<TurnRequest, "provider" | "waitSeconds" | "onHeld"> {
  api: Dialect["name"];
  /** A request of that API. It is left as it is. */
  body: JsonObject;
  signal?: AbortSignal;
}

/**
 * Runs a guarded model turn in this process, exactly as the proxy would. `events` yields the API's own stream events,
 * and throws a `ModelFailure` if the call fails. Leaving the loop early cancels the provider's request.
 */
export function streamModelTurn(
  context: Context,
  caller: Caller,
  { api, body, signal, ...rest }: LocalTurn,
): { traceId: string; events: AsyncIterable<JsonObject> } {
  const text = stringifyJson({ ...body, stream: true });
  const leaving = new AbortController();
  const turn = new ModelTurn(context, caller, {
    ...rest,
    dialect: DIALECTS[api],
    body: parseJson(text) as JsonObject,
    bytes: Buffer.byteLength(text),
    header: () => undefined,
    connection: { left: signal ? AbortSignal.any([signal, leaving.signal]) : leaving.signal },
  });

  async function* events(): AsyncGenerator<JsonObject> {
    const outlet = new StreamOutlet();
    const running = turn.run(outlet).finally(() => outlet.write(null));
    running.catch(() => {});
    try {
      yield* outlet.body;
      await running;
    } finally {
      leaving.abort();
    }
  }
  return { traceId: turn.headers[TRACE_HEADER] as string, events: events() };
}
