import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { GatehouseError } from "@/lib/core/errors";
import type { HttpReply, HttpRequest } from "./exchange";

export class NodeRequest implements HttpRequest {
  readonly method: string;
  readonly params: Record<string, string>;
  readonly #incoming: IncomingMessage;
  readonly #response: ServerResponse;
  #left: AbortSignal | undefined;

  constructor(incoming: IncomingMessage, response: ServerResponse, params: Record<string, string> = {}) {
    this.method = incoming.method ?? "GET";
    this.params = params;
    this.#incoming = incoming;
    this.#response = response;
  }

  get path(): string {
    return this.#incoming.url?.split("?", 1)[0] ?? "";
  }

  get query(): URLSearchParams {
    return new URL(this.#incoming.url ?? "", "http://gatehouse").searchParams;
  }

  get left(): AbortSignal {
    this.#left ??= abortOnClose(this.#response);
    return this.#left;
  }

  header(name: string): string | undefined {
    return this.#incoming.headers[name]?.toString();
  }

  body(maxBytes: number): Promise<Uint8Array | undefined> {
    const incoming = this.#incoming;
    return new Promise((resolve, reject) => {
      if (Number(incoming.headers["content-length"]) > maxBytes) return resolve(undefined);
      const brokeOff = () => reject(new GatehouseError("INVALID_REQUEST", "The request broke off."));
      if (incoming.destroyed) return brokeOff();

      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= maxBytes) chunks.push(chunk);
        else resolve(undefined);
      });
      incoming.on("end", () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
      incoming.on("error", brokeOff);
    });
  }
}

function abortOnClose(response: ServerResponse): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once("close", () => {
    if (!response.writableFinished) controller.abort();
  });
  return controller.signal;
}

export function sendReply(response: ServerResponse, { status, headers, body = "" }: HttpReply): void {
  if (typeof body === "string") {
    response.writeHead(status, { "content-length": Buffer.byteLength(body), ...headers }).end(body);
  } else if (response.destroyed) {
    body.destroy();
  } else {
    response.writeHead(status, headers).flushHeaders();
    // Its only failure is a caller that has left, which the stream learns by being destroyed.
    pipeline(body, response, () => {});
  }
}
