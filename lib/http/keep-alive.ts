import { Readable } from "node:stream";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { isGatehouseError } from "@/lib/core/errors";
import { type Caller, isStillAuthenticated } from "@/lib/gate/authenticate";
import { stringifyJson } from "@/lib/json/stringify";
import { type HttpReply, jsonReply } from "./exchange";

/** Well within the 30 seconds for which common proxies let a connection idle. */
export const KEEP_ALIVE_EVERY = 10 * SECOND;

/** They keep proxies from holding back a reply that is sent bit by bit. */
export function openHeaders(contentType: string): Record<string, string> {
  return {
    "content-type": contentType,
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
}

/** A reply that is sent bit by bit. Writing to one whose reader has left does nothing. */
export class OpenReply {
  readonly body = new Readable({ read() {} });
  readonly reply: HttpReply;
  #ended = false;

  constructor(contentType: string) {
    this.reply = { status: 200, headers: openHeaders(contentType), body: this.body };
  }

  end(): void {
    this.write(null);
    this.#ended = true;
  }

  protected write(chunk: string | null): void {
    if (!this.#ended && !this.body.destroyed) this.body.push(chunk);
  }
}

/** JSON may begin with white space, which keeps a connection alive until the document is ready. */
export class PaddedJson extends OpenReply {
  constructor() {
    super("application/json");
  }

  keepAlive(): void {
    this.write("\n");
  }

  endWith(text: string): void {
    this.write(text);
    this.end();
  }
}

/**
 * Replies with what `work` resolves with, and with keep-alives while that is slow in coming. They commit the reply
 * to status 200, so from then on a failure, or the end of the caller's token, can only break it off.
 */
export function replyWhenReady(context: Context, caller: Caller, work: Promise<unknown>): Promise<HttpReply> {
  return new Promise((begin, refuse) => {
    let padded: PaddedJson | undefined;
    let cancelTimer = context.clock.after(KEEP_ALIVE_EVERY, keepAlive);

    function keepAlive() {
      padded ??= new PaddedJson();
      begin(padded.reply);
      if (!isStillAuthenticated(context, caller)) return void padded.body.destroy();
      padded.keepAlive();
      cancelTimer = context.clock.after(KEEP_ALIVE_EVERY, keepAlive);
    }

    function succeed(value: unknown) {
      cancelTimer();
      if (padded) padded.endWith(stringifyJson(value));
      else begin(jsonReply(value));
    }

    function fail(error: unknown) {
      cancelTimer();
      if (!padded) return refuse(error);
      if (!isGatehouseError(error)) context.log.error("A request", error);
      padded.body.destroy();
    }

    work.then(succeed).catch(fail);
  });
}
