import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster";
import type { Program } from "./program";

const STALLED_READERS = 4;

export interface Circumstances {
  cluster: Cluster;
  /** Never the first replica, whose memory is being watched. */
  victim: Program;
  lastsMs: number;
}

/** Each resolves when what it broke is running again. */
export const faults: Record<string, (circumstances: Circumstances) => Promise<unknown>> = {
  "kill -9 a replica": ({ victim }) => victim.killAndStart(),
  "freeze a replica": ({ victim, lastsMs }) => freeze(victim, lastsMs),

  async "restart PostgreSQL"({ cluster, lastsMs }) {
    await cluster.stopDatabase();
    await sleep(lastsMs / 2);
    await cluster.startDatabase();
  },
  "crash PostgreSQL": ({ cluster }) => cluster.crashDatabase().then(() => cluster.startDatabase()),
  "drop PostgreSQL's connections": ({ cluster }) =>
    cluster.query(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'gatehouse'",
    ),

  "hang the upstream": ({ cluster, lastsMs }) => freeze(cluster.upstream, lastsMs),
  "kill -9 the upstream": ({ cluster }) => cluster.upstream.killAndStart(),

  async "stall readers"({ cluster, lastsMs }) {
    const sockets = Array.from({ length: STALLED_READERS }, () => askWithoutReading(cluster));
    await sleep(lastsMs);
    for (const socket of sockets) socket.resetAndDestroy();
  },
};

async function freeze(program: Program, lastsMs: number): Promise<void> {
  program.signal("SIGSTOP");
  await sleep(lastsMs);
  program.signal("SIGCONT");
}

/** Asks the watched replica itself for a result that no socket buffer holds. */
function askWithoutReading({ replicas, tokens }: Cluster) {
  const { host, port } = new URL(replicas[0].url);
  const body = JSON.stringify({ tool: "inside__large", arguments: { n: -1 } });
  const head = [`Host: ${host}`, `Authorization: Bearer ${tokens.worker}`, `Content-Length: ${body.length}`];
  const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
  socket.pause().write(`POST /api/v1/calls HTTP/1.1\r\n${head.join("\r\n")}\r\n\r\n${body}`);
  return socket;
}
