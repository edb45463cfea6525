import { createParser } from "eventsource-parser";
import { GatehouseError } from "@/lib/core/errors";
import { parseStored } from "@/lib/json/stored";
import type { Json, JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import type { GateAddress } from "./settings";

/** A JSON-RPC message or batch. What is passed on is `text`, so that nothing in it can change. */
export interface Frame {
  text: string;
  /** Empty for a batch. */
  message: JsonObject;
  eventId?: string;
}

export interface Outgoing {
  /** Without it, the request is the GET that opens a stream. */
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Undefined if the text is not JSON. */
export function toFrame(text: string): Frame | undefined {
  try {
    return { text, message: objectOr(parseStored<Json>(text)) };
  } catch {
    return undefined;
  }
}

/** Rejects with a `GatehouseError` whose message says what to put right. */
export async function request(
  { url, token }: GateAddress,
  { body, headers, signal }: Outgoing,
): Promise<Response> {
  try {
    return await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        authorization: `Bearer ${token}`,
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        ...headers,
      },
      body,
      signal,
      redirect: "manual",
    });
  } catch (error) {
    throw connectionFailure(url, error);
  }
}

/** The messages of a reply, as they arrive. Rejects like `request`. */
export async function* framesOf({ url }: GateAddress, response: Response): AsyncGenerator<Frame> {
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  let text = "";
  try {
    if (isStream && response.body) return yield* eventsOf(response.body);
    text = await response.text();
  } catch (error) {
    throw connectionFailure(url, error);
  }
  if (response.status === 202) return;

  const frame = toFrame(text);
  if (frame && (frame.message.jsonrpc === "2.0" || text.startsWith('[{"jsonrpc"'))) yield frame;
  else throw refusal(url, response.status, objectOr(frame?.message.error));
}

async function* eventsOf(body: ReadableStream): AsyncGenerator<Frame> {
  const frames: Frame[] = [];
  const parser = createParser({
    onEvent: ({ data, id }) =>
      frames.push({ text: "", message: {}, ...(data && toFrame(data)), eventId: id }),
  });
  for await (const chunk of body.pipeThrough(new TextDecoderStream()) as unknown as AsyncIterable<string>) {
    parser.feed(chunk);
    yield* frames.splice(0);
  }
}

function refusal(url: URL, status: number, { code, message }: JsonObject): GatehouseError {
  if (status === 401) {
    return new GatehouseError(
      "UNAUTHENTICATED",
      `${url.origin} refused GATEHOUSE_TOKEN. ${message ?? ""}`.trim(),
    );
  }
  const explanation =
    typeof message === "string"
      ? `Gatehouse refused the request with ${code}. ${message}`
      : `${url.origin}${url.pathname} answered HTTP ${status}, and not with MCP. Check the URL, and that Gatehouse is running.`;
  return new GatehouseError("GATE_UNAVAILABLE", explanation);
}

function connectionFailure(url: URL, error: unknown): GatehouseError {
  const { code = "no connection" } = (error as { cause?: { code?: string } }).cause ?? {};
  const message = `Gatehouse cannot be reached at ${url.origin} (${code}). Check that it is running. A call under way may have run.`;
  return new GatehouseError("GATE_UNAVAILABLE", message);
}
