import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setupFailed } from "@/lib/core/errors";

/** Past Node's 511, a burst of new connections is reset before the gate can answer or refuse them. */
const LISTEN_BACKLOG = 4096;

export interface ReservedPort {
  /** The address at which this machine reaches the port. */
  url: string;
  /** Gives the open socket to the real server, so the port is never free in between. */
  handTo(server: Server): Promise<void>;
}

/** Listens before anything that needs the real port is built, and answers 503 meanwhile. */
export async function reservePort(host: string, port: number): Promise<ReservedPort> {
  const placeholder = createServer(answerStarting);
  await once(placeholder.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw setupFailed(describeFailure(code, host, port));
  });
  return {
    url: localUrl(host, (placeholder.address() as AddressInfo).port),
    async handTo(server) {
      await once(server.listen(placeholder, LISTEN_BACKLOG), "listening");
    },
  };
}

export function localUrl(host: string, port: number): string {
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${port}`).origin;
}

const answerStarting: RequestListener = (_request, response) => {
  response.writeHead(503, { "content-type": "application/json", "retry-after": "1", connection: "close" });
  response.end(JSON.stringify({ error: { code: "GATE_UNAVAILABLE", message: "Gatehouse is starting." } }));
};

function describeFailure(code: string | undefined, host: string, port: number): string {
  if (code === "EADDRINUSE") return `Port ${port} on ${host} is already in use. Choose another with --port.`;
  if (code === "EACCES")
    return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
  return `Cannot listen on ${host} (${code}). --host must be a name or address of this machine.`;
}
