import { once } from "node:events";
import type { RequestListener, ServerResponse } from "node:http";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { errorReply } from "@/lib/http/endpoint";
import { sendReply } from "@/lib/http/node";

/** Keeps track of responses under way, so that a shutdown closes the database only after them. */
export class Drain {
  readonly #open = new Set<ServerResponse>();

  /** A connection that was busy when the port closed can still bring requests. Those are turned away. */
  watch(context: Context, listener: RequestListener): RequestListener {
    return (incoming, response) => {
      if (context.stopping.aborted) {
        response.setHeader("connection", "close");
        const refusal = new GatehouseError("GATE_UNAVAILABLE", "Gatehouse is stopping.");
        return void sendReply(response, errorReply(context, refusal));
      }
      if (!response.closed) this.#open.add(response.once("close", () => this.#open.delete(response)));
      listener(incoming, response);
    };
  }

  async finished(): Promise<void> {
    await Promise.allSettled([...this.#open].map((response) => once(response, "close")));
  }
}
