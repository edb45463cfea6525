// A model that repeats the last message: whole, or streamed word by word. The model `paced` pauses between words.
import { createServer, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = 10;
const head = { id: "chatcmpl-1", created: 1, model: "bench" };
const usage = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };

async function stream(response: ServerResponse, content: string, isPaced: boolean): Promise<void> {
  function send(delta: object, finish_reason: string | null = null): void {
    const chunk = { ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }

  response.writeHead(200, { "content-type": "text/event-stream" });
  send({ role: "assistant", content: "" });
  // As in a real model's tokens, a space comes with the word after it.
  for (const word of content.split(/(?= )/)) {
    send({ content: word });
    if (isPaced) await sleep(PAUSE_MS);
  }
  send({}, "stop");
  response.end("data: [DONE]\n\n");
}

createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
  if (request.method !== "POST") return response.end();
  const body = JSON.parse(await text(request));
  const { content } = body.messages.at(-1);
  if (body.stream) return stream(response, content, body.model === "paced");

  const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
  const reply = { ...head, object: "chat.completion", choices, usage };
  return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
}).listen(Number(process.argv[2]), "127.0.0.1");
