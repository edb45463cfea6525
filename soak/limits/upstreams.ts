import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { FILLING, filled } from "./bodies";
import { answer, type Message, manyTools } from "./mcp-server";

/** MCP servers at `/mcp`, at `/sse` (which answers in events) and at `/tools/COUNT`, and a provider at `/v1`. */
export class Upstreams {
  /** While it is set, calls stay in flight until it resolves. */
  pause: Promise<unknown> | undefined;
  paused = 0;
  readonly #server = createServer((request, response) =>
    // The gate hangs up on an answer that is too large.
    this.#serve(request, response).catch(() => response.destroy()),
  );

  async start(): Promise<string> {
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.method !== "POST") return response.writeHead(405).end();
    const [, route, count] = request.url?.split("/") ?? [];
    const message = await json(request);
    if (this.pause) {
      this.paused++;
      await this.pause;
    }
    if (route === "v1") return complete(message as Completion, response);
    if ((message as Message).id === undefined) return response.writeHead(202).end();

    const { stream } = await answer(message as Message, count ? manyTools(Number(count)) : undefined);
    return route === "sse" ? sendEvent(response, stream) : sendJson(response, stream);
  }
}

interface Completion {
  stream?: boolean;
  metadata?: { bytes?: number; ms?: number };
}

async function complete({ stream, metadata = {} }: Completion, response: ServerResponse): Promise<void> {
  const { bytes = 300, ms = 0 } = metadata;
  await sleep(ms, undefined, { ref: false });
  const said = { [stream ? "delta" : "message"]: { role: "assistant", content: FILLING } };
  const body = filled({ id: "a", choices: [{ index: 0, ...said, finish_reason: "stop" }] }, bytes);
  await (stream ? sendEvent : sendJson)(response, body.stream);
}

function sendJson(response: ServerResponse, body: AsyncIterable<Buffer>): Promise<void> {
  return pipeline(body, response.writeHead(200, { "content-type": "application/json" }));
}

async function sendEvent(response: ServerResponse, data: AsyncIterable<Buffer>): Promise<void> {
  response.writeHead(200, { "content-type": "text/event-stream" }).write("data: ");
  await pipeline(data, response, { end: false });
  response.end("\n\n");
}
