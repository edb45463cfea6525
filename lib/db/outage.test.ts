import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { createDatabase } from "@/test/database";
import { startDatabaseProxy } from "@/test/database-proxy";
import { freePort } from "@/test/free-port";
import { getCall, startScene } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { openDatabase, openGatePool, withClient } from "./client";
import { asOutage } from "./outage";

/** How `sql` fails by each way that the gate has to its database. */
async function failuresOf(url: string, sql: string) {
  const log = { info() {}, error() {} };
  const [db, pool] = [openDatabase(url, log), openGatePool(url, log)];
  onTestFinished(() => Promise.all([db.$disconnect(), pool.end()]));
  const attempts = await Promise.allSettled([
    db.$executeRawUnsafe(sql),
    db.$transaction((transaction) => transaction.$executeRawUnsafe(sql)),
    pool.query(sql),
  ]);
  return attempts.map(({ reason }) => (reason ? (asOutage(reason)?.code ?? "other") : "none"));
}

test("a database that is away is told from a wrong statement, and from another server that is away", async () => {
  const [url, port] = [await createDatabase(), await freePort()];
  const outages = [
    [url, "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)"],
    [`postgresql://nobody@127.0.0.1:${port}/none`, "SELECT"],
    [`postgresql://nobody@/none?host=${temporaryFolder()}`, "SELECT"],
  ];
  for (const [where, sql] of outages)
    expect(await failuresOf(where, sql)).toEqual(Array(3).fill("GATE_UNAVAILABLE"));

  const broken = withClient(url, (client) => {
    const answer = client.query("SELECT");
    client.connection.stream.destroy(Object.assign(new Error("write EPIPE"), { code: "EPIPE" }));
    return answer;
  });
  expect((await broken.catch(asOutage)).message).toContain("EPIPE");

  expect(await failuresOf(url, "SELECT 1 / 0")).toEqual(Array(3).fill("other"));
  const [refused] = await once(connect(port, "127.0.0.1"), "error");
  expect(asOutage(refused)).toBeUndefined();
});

test("without the database, requests get 503 and share one line of the log", async () => {
  const proxy = await startDatabaseProxy(await createDatabase());
  const { gate, token } = await startScene(undefined, { databaseUrl: proxy.url });
  const { id } = await gate.call(token, "app__get");
  // The clock stands still, so that the quiet does not end on a slow machine.
  let now = gate.clock.now();
  gate.clock.now = () => now;

  proxy.cut();
  for (const path of ["approvals", "traces", `traces/${id}`]) {
    const { status, headers, body } = await gate.admin(path);
    expect([status, headers.get("retry-after"), body.error.code]).toEqual([503, "1", "GATE_UNAVAILABLE"]);
  }
  expect((await getCall(gate, token, id)).error.code).toBe("GATE_UNAVAILABLE");
  expect((await gate.call(token, "app__put")).error.code).toBe("GATE_UNAVAILABLE");
  expect(gate.logged.filter((line) => line.includes("cannot reach its database"))).toHaveLength(1);

  now += MINUTE;
  await gate.admin("traces");
  expect(gate.logged.join("\n")).toMatch(/like \d+ more .* cannot reach its database/);
  proxy.mend();
  expect((await gate.admin("traces")).status).toBe(200);
});
