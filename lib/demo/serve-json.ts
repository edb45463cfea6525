import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";

export type JsonAnswer = [status: number, body: object];

/** One of the company's services, on a free loopback port. */
export async function serveJson(answer: (request: IncomingMessage) => Promise<JsonAnswer>) {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [500, { error: "It went wrong." }] as const);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
