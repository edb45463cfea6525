import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Speaks OPA's data API, and answers each call as its `note` asks. */
export async function startDecisionPoint() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    requests.push({ path: request.url, authorization: request.headers.authorization, input });
    const { status = 200, body, hang } = input.args.note;
    if (!hang) response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { requests, stop, url: `http://127.0.0.1:${server.address().port}/v1/data/gate/allow` };
}
