import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import pg from "pg";
import { onTestFinished } from "vitest";

/** Stands between a gate and its database, so that a test can take the database away. */
export async function startDatabaseProxy(databaseUrl: string) {
  const { host, port, user, password, database } = new pg.Client(databaseUrl);
  const target = host.startsWith("/") ? { path: `${host}/.s.PGSQL.${port}` } : { host, port };
  const sockets = new Set<Socket>();
  let reachable = true;

  const server = createServer((near) => {
    if (!reachable) return near.destroy();
    const far = connect(target);
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {});
      socket.on("close", () => {
        sockets.delete(socket);
        near.destroy();
        far.destroy();
      });
    }
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  return {
    url: `postgresql://${user}:${encodeURIComponent(password)}@127.0.0.1:${server.address().port}/${database}`,
    cut() {
      reachable = false;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      reachable = true;
    },
  };
}
