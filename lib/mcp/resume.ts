import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { KEEP_ALIVE_EVERY } from "@/lib/http/keep-alive";
import { Exchange } from "./exchange";
import type { Letter, OutletEvent } from "./mail";
import type { Outlet } from "./outlet";
import { readRequestState, STALE_STATE } from "./questions-modern";
import { errorResponse, type RpcResponse } from "./rpc";

/** A process that has not taken up a request by then is gone, and its parked calls with it. */
const TAKEN_UP_WITHIN = 10 * SECOND;
const HEARD_FROM_WITHIN = 3 * KEEP_ALIVE_EVERY;

/** Carries on the parked call that a modern client's `requestState` names, in whichever process it is. */
export function resumeCall(exchange: Exchange): void {
  const { processId, mcp } = exchange.context;
  const place = readRequestState(exchange);
  const parked = place && mcp.parked.get(place.ticket);
  if (parked) parked.resume(exchange);
  else if (place && place.processId !== processId) forward(exchange, place.processId, place.ticket);
  else exchange.fail(STALE_STATE);
}

/** Hands the request to the process that has the call, and passes on what that process says. */
function forward(exchange: Exchange, owner: string, ticket: string): void {
  const { context, client, request, outlet } = exchange;
  const { clock, mcp } = context;
  const link = randomUUID();
  let cancelTimer = clock.after(TAKEN_UP_WITHIN, giveUp);

  function unlink() {
    cancelTimer();
    mcp.links.delete(link);
  }
  function leave() {
    unlink();
    mcp.mail.sendQuietly(owner, { kind: "link", link, event: { type: "left" } });
  }
  function giveUp() {
    leave();
    exchange.fail(STALE_STATE);
  }

  exchange.work = { cancel: leave };
  mcp.links.set(link, (event) => {
    cancelTimer();
    cancelTimer = clock.after(HEARD_FROM_WITHIN, giveUp);
    if (event.type === "notify") outlet.notify(event.text);
    if (event.type === "finish") {
      unlink();
      exchange.finish(event.response);
    }
  });
  mcp.mail.sendQuietly(owner, { kind: "resume", from: context.processId, link, ticket, client, request });
}

export function takeForwarded(context: Context, letter: Letter & { kind: "resume" }): void {
  const { client, request } = letter;
  const outlet = new LinkedOutlet(context, letter.from, letter.link);
  const parked = context.mcp.parked.get(letter.ticket);
  if (parked) {
    outlet.keepAlive();
    const exchange = new Exchange(context, parked.call.exchange.caller, client, request, outlet);
    exchange.watchConnection();
    parked.resume(exchange);
  } else {
    outlet.finish(errorResponse(request.id, STALE_STATE));
  }
}

/** The outlet of a request whose client is connected to another process. */
class LinkedOutlet implements Outlet {
  readonly canStream = true;
  /** The other process has the stream, and ends it when the token does. */
  readonly isStreaming = false;
  readonly left: AbortSignal;
  readonly #mcp: Context["mcp"];
  readonly #peer: string;
  readonly #link: string;

  constructor({ mcp }: Context, peer: string, link: string) {
    const leaving = new AbortController();
    this.left = leaving.signal;
    this.#mcp = mcp;
    this.#peer = peer;
    this.#link = link;
    mcp.links.set(link, () => leaving.abort());
  }

  notify(text: string): void {
    if (!this.#mcp.mail.isCongested) this.ask(text);
  }

  ask(text: string): void {
    this.#send({ type: "notify", text });
  }

  keepAlive(): void {
    this.#send({ type: "alive" });
  }

  finish(response: RpcResponse | undefined): void {
    this.#mcp.links.delete(this.#link);
    this.#send({ type: "finish", response });
  }

  #send(event: OutletEvent): void {
    this.#mcp.mail.sendQuietly(this.#peer, { kind: "link", link: this.#link, event });
  }
}
