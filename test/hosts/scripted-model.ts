import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { modelApis, type Turn } from "./model-apis";

/** A function gets the text of every result so far. */
export type Step = Turn | ((results: string[]) => Turn | Promise<Turn>);

/**
 * A loopback stand-in for a model. A conversation that holds a key of `scripts` takes the steps of the first such
 * script, one a turn. It is also a proxy that lets nothing out.
 */
export async function startScriptedModel(scripts: Record<string, Step[]>) {
  /** The body of each request, which is all that a model would ever learn. */
  const heard = [];
  /** Where else the program tried to go. */
  const refused: string[] = [];
  /** For each script, the text of each of its tool results. */
  const results: Record<string, string[]> = {};

  async function nextTurn(api, body): Promise<Turn> {
    const conversation = api.conversation(body);
    const name = Object.keys(scripts).find((key) => JSON.stringify(conversation).includes(key));
    if (!name || !body.tools?.length) return "Done.";
    results[name] = api.results(conversation);
    const step = scripts[name][results[name].length] ?? "Done.";
    return typeof step === "function" ? step(results[name]) : step;
  }

  const server = createServer(async (request, response) => {
    const api = modelApis.find(({ path }) => path.test(request.url));
    if (!request.url.startsWith("/")) refused.push(request.url);
    if (!api) return response.writeHead(404).end();

    const body = await json(request);
    heard.push(body);
    const events = api.events(await nextTurn(api, body));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  server.on("connect", (request, socket) => {
    refused.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  return { url: `http://127.0.0.1:${server.address().port}`, heard, refused, results };
}
