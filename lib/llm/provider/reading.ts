import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import { mapTexts } from "@/lib/flow/texts";
import { tryParseJson } from "@/lib/json/parse";
import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import type { Provider } from "@/lib/models/providers";
import { guardValue } from "../dialects/guarding";
import { textOr } from "../dialects/reading";
import { ModelFailure, misbehaved } from "../failure";
import { withoutCredentials, withoutKey } from "./credentials";
import type { Exchange, ResponseHead } from "./exchange";

/** What clients pace their retries by, and what a provider's support asks for. */
const PASSED_BACK =
  /^(?:retry-after(?:-ms)?|x-should-retry|(?:x-)?request-id|(?:x|anthropic)-ratelimit-[\w-]+)$/;

/** An event spends many bytes on a few characters. */
const STREAM_ALLOWANCE = 8;

/** How a provider's reply is read. */
export interface Reading {
  provider: Provider;
  mostBytes: number;
  /** Guards the texts of an error, which may quote the request or the model. */
  guardText(text: string): string;
}

export function headersToPassBack(
  { headers }: ResponseHead,
  provider: Provider,
  into: Record<string, string>,
) {
  for (const name in headers) {
    if (PASSED_BACK.test(name)) into[name] = withoutKey(provider, String(headers[name]));
  }
}

export function isEventStream({ status, headers }: ResponseHead): boolean {
  return status === 200 && /^text\/event-stream/i.test(String(headers["content-type"]));
}

/** Rejects for an error, also one that came under status 200. */
export async function readWhole(
  exchange: Exchange,
  { status }: ResponseHead,
  reading: Reading,
): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for (let chunk = await exchange.read(); chunk; chunk = await exchange.read()) {
    bytes += chunk.length;
    if (bytes > reading.mostBytes) throw tooLarge();
    chunks.push(chunk);
  }

  const text = (chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)).toString();
  const parsed = tryParseJson(withoutKey(reading.provider, text));
  const body = isJsonObject(parsed) ? parsed : undefined;
  if (status >= 300 || (body?.error && !body.output)) throw providerError(status, body, reading);
  if (!body) throw misbehaved("answered with something other than a JSON object");
  return body;
}

/** Hands on each event, and reads on only once `ready` has resolved. Tells whether the stream ended in `[DONE]`. */
export async function readEvents(
  exchange: Exchange,
  reading: Reading,
  listener: { take(event: JsonObject): void; ready(): Promise<void> | undefined },
): Promise<boolean> {
  let isDone = false;
  const parser = createParser({
    onEvent({ event: type, data }) {
      isDone ||= data.startsWith("[DONE]");
      if (isDone || data === "") return;
      if (Buffer.byteLength(data) > reading.mostBytes) throw tooLarge();
      const event = tryParseJson(withoutKey(reading.provider, data));
      if (!isJsonObject(event)) throw misbehaved("sent an event that is not a JSON object");
      if (event.error || (event.type ?? type) === "error") throw providerError(200, event, reading);
      listener.take(event);
    },
  });

  const decoder = new StringDecoder();
  let bytes = 0;
  for (let chunk = await exchange.read(); chunk; chunk = await exchange.read()) {
    bytes += chunk.length;
    if (bytes > reading.mostBytes * STREAM_ALLOWANCE) throw tooLarge();
    parser.feed(decoder.write(chunk));
    await listener.ready();
  }
  return isDone;
}

function providerError(status: number, body: JsonObject | undefined, reading: Reading): ModelFailure {
  // Passed on, it would send the caller looking for a fault in its own token.
  if (status === 401 || status === 403) {
    const message = `The provider refused Gatehouse's key (HTTP ${status}). Ask an admin to check it.`;
    return new ModelFailure(502, "PROVIDER_KEY_REFUSED", message);
  }
  if (status >= 300 && status < 400)
    return misbehaved("answered with a redirect. Ask an admin to check its URL");

  const said = body && mapTexts(body, (text) => withoutCredentials(reading.provider, text));
  const guarded = objectOr(said && guardValue(said, { text: reading.guardText }));
  const failed = status >= 400 ? status : 502;
  const message = `The provider answered with an error (HTTP ${status}).`;
  if (guarded.error || guarded.type === "error")
    return new ModelFailure(failed, "PROVIDER_ERROR", message, guarded);
  // It is not in the API's shape, so a client would show nothing of it.
  return new ModelFailure(
    failed,
    "PROVIDER_ERROR",
    `${message} ${textOr(guarded.message ?? guarded.detail)}`.trim(),
  );
}

function tooLarge(): ModelFailure {
  return new ModelFailure(502, "RESULT_TOO_LARGE", "The provider's reply is too large (limit resultBytes).");
}
