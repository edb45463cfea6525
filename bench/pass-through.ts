// The floor: a gateway that parses a message both ways, forwards it, and does nothing else.
// `/stdio` leads to an upstream of its own, and `/http` to the one whose origin it is given.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Pool } from "undici";
import { openStdioLink } from "./stdio-link";

const [port, upstreamOrigin = ""] = process.argv.slice(2);
const stdio = openStdioLink();
const pool = new Pool(upstreamOrigin);
const headers = { "content-type": "application/json" };

async function sendOverHttp(message: object): Promise<object> {
  const { body } = await pool.request({ method: "POST", path: "/", headers, body: JSON.stringify(message) });
  return (await body.json()) as object;
}

createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
  if (request.method !== "POST") return response.end();
  const message = JSON.parse(await text(request));
  if (message.id === undefined) return response.writeHead(202).end();

  const answer = await (request.url === "/stdio" ? stdio.send(message) : sendOverHttp(message));
  response.writeHead(200, headers).end(JSON.stringify({ ...answer, id: message.id }));
}).listen(Number(port), "127.0.0.1");
