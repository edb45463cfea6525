import type { Context } from "@/lib/context";
import { type Caller, isStillAuthenticated } from "@/lib/gate/authenticate";
import { type HttpReply, jsonReply } from "@/lib/http/exchange";
import { KEEP_ALIVE_EVERY, openHeaders } from "@/lib/http/keep-alive";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Dialect } from "./dialects/dialect";
import type { ModelFailure } from "./failure";
import { StreamOutlet } from "./stream-outlet";
import type { TurnRequest } from "./turn/request";
import { ModelTurn } from "./turn/turn";

/** Asking again would not help, though the status says so to the official clients. */
const LASTING = new Set(["PROVIDER_KEY_REFUSED", "RESULT_TOO_LARGE", "BUDGET_EXCEEDED"]);

export function failureReply(
  { errorBody }: Pick<Dialect, "errorBody">,
  failure: ModelFailure,
  headers?: Record<string, string>,
): HttpReply {
  const all = LASTING.has(failure.code) ? { ...headers, "x-should-retry": "false" } : headers;
  return jsonReply(failure.body ?? errorBody(failure), failure.status, all);
}

/**
 * Runs a turn for a caller over HTTP. The status stays open until the first byte has to go out: an event, or a
 * keep-alive in a silent stream or during a hold. From then on, a failure is an error event, or breaks the reply off.
 */
export function serveTurn(context: Context, caller: Caller, request: TurnRequest): Promise<HttpReply> {
  const { dialect } = request;
  const streams = request.body.stream === true && !request.countPath;

  return new Promise((reply) => {
    let outlet: StreamOutlet | undefined;
    let cancelTimer: (() => void) | undefined;
    request.onHeld = () => {
      cancelTimer ??= context.clock.after(KEEP_ALIVE_EVERY, keepAlive);
    };
    const turn = new ModelTurn(context, caller, request);

    function open(): StreamOutlet {
      if (!outlet) {
        outlet = new StreamOutlet(dialect.frame);
        const headers = {
          ...openHeaders(streams ? "text/event-stream" : "application/json"),
          ...turn.headers,
        };
        reply({ status: 200, headers, body: outlet.body });
      }
      return outlet;
    }

    function keepAlive(): void {
      if (!isStillAuthenticated(context, caller)) return void open().body.destroy();
      // JSON may begin with white space.
      open().write(streams ? ": keep-alive\n\n" : "\n");
      cancelTimer = context.clock.after(KEEP_ALIVE_EVERY, keepAlive);
    }

    /** For good: after a failure, another call of the same reply may still come to be held. */
    function stopKeepingAlive(): void {
      cancelTimer?.();
      cancelTimer = () => {};
    }

    function endWith(text: string): void {
      open().write(text);
      open().write(null);
    }

    function succeed(whole: JsonObject): void {
      stopKeepingAlive();
      if (streams) endWith(dialect.closing);
      else if (outlet) endWith(stringifyJson(whole));
      else reply(jsonReply(whole, 200, turn.headers));
    }

    function fail(failure: ModelFailure): void {
      stopKeepingAlive();
      if (!outlet) reply(failureReply(dialect, failure, turn.headers));
      else if (streams) endWith(dialect.errorFrame(failure.body ?? dialect.errorBody(failure)));
      else outlet.body.destroy();
    }

    if (streams) request.onHeld();
    const events = { send: (event: JsonObject) => open().send(event), ready: () => outlet?.ready() };
    turn.run(streams ? events : undefined).then(succeed, fail);
  });
}
