import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import * as chat from "./chat";
import * as messages from "./messages";
import * as responses from "./responses";
import type { Said } from "./said";

export const APIS = { chat, responses, messages };

const API_AT = { "/v1/chat/completions": chat, "/v1/responses": responses, "/v1/messages": messages };
const FIXED = {
  "/v1/models": { object: "list", data: [{ id: "large" }, { id: "secret" }] },
  "/v1/messages/count_tokens": { input_tokens: 7 },
};

/** A function writes the response itself. It gets the request's body, and a way to write the frames of a turn. */
type Turn = Said | ((response: ServerResponse, body, framesOf: (said: Said) => string[]) => unknown);

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export const startEvents = (response: ServerResponse) =>
  response.writeHead(200, { "content-type": "text/event-stream" });

const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;

/** A provider of all three APIs on a loopback port. It plays a script, and refuses a history that a real one would. */
export async function startProvider() {
  const requests = [];
  const turns: Turn[] = [];

  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const body = raw ? JSON.parse(raw) : undefined;
    const request = { url: incoming.url, headers: incoming.headers, raw, body, wasCancelled: false };
    requests.push(request);
    response.once("close", () => {
      request.wasCancelled = !response.writableFinished;
    });

    const [path] = incoming.url.split("?");
    const api = API_AT[path];
    if (!api) return sendJson(response, FIXED[path] ? 200 : 404, FIXED[path] ?? {});
    const message = api.faultIn(body);
    if (message)
      return sendJson(response, 400, { type: "error", error: { type: "invalid_request_error", message } });

    const turn = turns.shift() ?? { text: "Hello." };
    const framesOf = (said) => [
      ...[...api.events(said, body)].map(frame),
      ...(api === chat ? ["data: [DONE]\n\n"] : []),
    ];
    if (typeof turn === "function") return turn(response, body, framesOf);
    if (!body.stream) return sendJson(response, 200, api.whole(turn, body), { "x-request-id": "req_1" });
    startEvents(response);
    for (const written of framesOf(turn)) response.write(written);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    stop: () => server.close().closeAllConnections(),
    /** The next turns, in order. */
    script: (...next: Turn[]) => void turns.push(...next),
    get last() {
      return requests.at(-1);
    },
  };
}
