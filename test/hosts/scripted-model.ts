import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";

export type ToolUse = [name: string, input: object];
/** Gets the text of every result so far. */
export type Step = ToolUse | ((results: string[]) => ToolUse | Promise<ToolUse>) | string;

/**
 * A loopback stand-in for the Messages API. A conversation whose first message holds a key of `scripts` takes that
 * script's steps, one a turn: a tool call, or the text to end with. It is also a proxy that lets nothing out.
 */
export async function startScriptedModel(scripts: Record<string, Step[]>) {
  /** The body of each request, which is all that a model would ever learn. */
  const heard = [];
  /** The hosts that the program tried to reach. */
  const refused: string[] = [];
  const results: Record<string, string[]> = {};

  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !/^\/v1\/messages(\?|$)/.test(request.url)) {
      if (!request.url.startsWith("/")) refused.push(request.url);
      return response.writeHead(404).end();
    }
    const body = await json(request);
    heard.push(body);
    const opening = JSON.stringify(body.messages[0]);
    const name = Object.keys(scripts).find((key) => opening.includes(key));
    if (!name || !body.tools?.length) return stream(response, "Done.");

    results[name] = resultsIn(body.messages);
    const step = scripts[name][results[name].length] ?? "Done.";
    stream(response, typeof step === "function" ? await step(results[name]) : step);
  });
  server.on("connect", (request, socket) => {
    refused.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    heard,
    refused,
    /** For each script, the text of each of its tool results. */
    results,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function resultsIn(messages): string[] {
  const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  return blocks
    .filter(({ type }) => type === "tool_result")
    .map(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("\n") : content));
}

function stream(response: ServerResponse, step: ToolUse | string) {
  const isText = typeof step === "string";
  const id = crypto.randomUUID().replaceAll("-", "");
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = {
    message_start: {
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    content_block_start: {
      index: 0,
      content_block: isText
        ? { type: "text", text: "" }
        : { type: "tool_use", id: `toolu_${id}`, name: step[0], input: {} },
    },
    content_block_delta: {
      index: 0,
      delta: isText
        ? { type: "text_delta", text: step }
        : { type: "input_json_delta", partial_json: JSON.stringify(step[1]) },
    },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage },
    message_stop: {},
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [type, event] of Object.entries(events)) {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`);
  }
  response.end();
}
