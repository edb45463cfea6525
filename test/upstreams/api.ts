import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { connect, sourceSettingsSchema } from "@/lib/connectors/kinds";
import { defaultLimits } from "@/lib/core/limits";
import { TestClock } from "../clock";
import { serveOnLoopback } from "./http";

export const reply = (response, status, body = "", headers = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);

/** An HTTP API on loopback that keeps each request as it arrived. */
export async function startApi(answer = (_request, response) => reply(response, 200, "{}")) {
  const seen = [];
  const server = await serveOnLoopback(async (incoming, response) => {
    const bytes = await buffer(incoming);
    const { method, url, headers } = incoming;
    seen.push({ method, url, headers, bytes, body: bytes.toString() });
    answer(seen.at(-1), response);
  });
  onTestFinished(server.stop);
  return { ...server, seen };
}

export const documentOf = (paths, rest = {}) => JSON.stringify({ openapi: "3.0.3", paths, ...rest });

/** A connection without the gate, so arguments reach it unchecked. */
export async function openApiSource(settings, limits = {}) {
  const host = {
    clock: new TestClock(),
    limits: () => ({ ...defaultLimits, ...limits }),
    onCredential: vi.fn(),
  };
  const connection = await connect(sourceSettingsSchema.parse({ kind: "openapi", ...settings }), host);
  onTestFinished(() => connection.close());
  const offers = Object.fromEntries((await connection.list()).map((offer) => [offer.name, offer]));

  function call(name, args = {}) {
    const offer = offers[name];
    const effect = offer.definition.annotations.readOnlyHint ? "read" : "write";
    return connection.call({ offer, arguments: args, effect, idempotencyKey: "once", channel: {} });
  }
  const text = async (name, args) => (await call(name, args)).result.content[0].text;
  return { connection, host, offers, call, text };
}
