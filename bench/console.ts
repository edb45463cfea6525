import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { trySignIn } from "@/e2e/support/sign-in";
import { hashPassword } from "@/lib/auth/passwords";
import { DAY } from "@/lib/core/clock";
import { startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { percentile } from "@/lib/insights/dashboards/statistics";
import { AGENT_COUNT, fillHistory, idOf } from "./long-history";
import type { Servers } from "./servers";
import { table } from "./table";

const ago = (days: number) => new Date(Date.now() - days * DAY).toISOString();

function pagesToTime(traces: number): Record<string, string> {
  const [busy, quiet, team] = [idOf("agt", 0), idOf("agt", AGENT_COUNT - 1), idOf("team", 0)];
  const pastDay = `since=${ago(61)}&until=${ago(60)}`;
  return {
    Overview: "/overview",
    "Overview, 90 days": "/overview?range=90d",
    "Overview, 90 days, one team": `/overview?range=90d&team=${team}`,
    "Overview as CSV, 90 days": "/api/console/export/overview/verdicts?range=90d",
    Growth: "/growth",
    "Growth, 90 days": "/growth?range=90d",
    "Grant events": "/growth/events?route=request",
    "Unused tools": "/growth/grants?state=unused",
    Fatigue: "/fatigue",
    "Fatigue, 90 days": "/fatigue?range=90d",
    "Rubber stamps, 90 days": "/fatigue/decisions?range=90d&kind=stamped",
    "Expired prompts": "/fatigue/prompts?status=expired",
    Traces: "/traces",
    "Traces, denied": "/traces?status=denied",
    "Traces, pending": "/traces?status=pending",
    "Traces, a busy agent": `/traces?agent=${busy}`,
    "Traces, a quiet agent's denials": `/traces?agent=${quiet}&status=denied`,
    "Traces, one tool": "/traces?tool=app__tool29",
    "Traces, by name": "/traces?q=agent-3",
    "Traces, no match": "/traces?q=nothing",
    "Traces, last 15 minutes": "/traces?range=15m",
    "Traces, stopped by flow": "/traces?flow=stopped",
    "Traces, a past day": `/traces?${pastDay}`,
    "Traces, a past day, allowed": `/traces?${pastDay}&counted=allow`,
    "Traces, a past day, a team's holds": `/traces?${pastDay}&counted=hold&team=${team}`,
    "Traces, masked, a quiet agent": `/traces?counted=masked&agent=${quiet}&since=${ago(90)}`,
    "One trace": `/traces/${idOf("call", Math.round(traces / 2))}`,
    "Approvals, pending": "/approvals",
    "Approvals, settled": "/approvals?status=settled",
    Findings: "/findings",
    Catalog: "/catalog",
    Policy: "/policy",
    Agents: "/agents",
    "One agent": `/agents/${quiet}`,
    Teams: "/teams",
    "Audit log": "/audit",
  };
}

/** Times whole pages over HTTP, as an admin whose days begin at 18:15 UTC, on a long history. */
export async function measureConsole(servers: Servers, traces: number, rounds: number): Promise<string> {
  const database = await startEmbeddedDatabase(await servers.folder());
  servers.onStop(database.stop);
  const sources = { app: { kind: "mcp", zone: "internal", url: await servers.upstream() } };
  const environment = { DATABASE_URL: database.url, GATEHOUSE_SECRET: randomBytes(24).toString("hex") };
  const origin = (await servers.gatehouse({ sources }, environment))("", "app").url;

  const client = new pg.Client(database.url);
  await client.connect();
  servers.onStop(() => client.end());
  const filling = await fillAndTally(client, traces);
  const cookie = `${await signInAsAdmin(client, origin)}; gatehouse-zone=Asia/Kathmandu`;

  const rows: string[][] = [];
  for (const [name, path] of Object.entries(pagesToTime(traces))) {
    const first = await timePage(origin + path, cookie);
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) times.push(await timePage(origin + path, cookie));
    rows.push([
      name,
      ...[percentile(times, 0.5), Math.max(...times), first].map((ms) => `${ms?.toFixed(0)} ms`),
    ]);
  }
  const title = `The console with ${traces.toLocaleString("en")} traces`;
  return `${table(title, ["Page", "Median", "Slowest", "First load"], rows)}\n${filling}\n`;
}

/** The running gate adds the records up, as it would real ones. */
async function fillAndTally(client: pg.Client, traces: number): Promise<string> {
  const start = performance.now();
  const seconds = () => Math.round((performance.now() - start) / 1000);
  await fillHistory(client, traces, (done) => process.stderr.write(`\rFilled ${done} of ${traces} traces`));
  const filledAfter = seconds();

  const counted =
    "SELECT sum(allow + warn + mask + hold + deny)::int FROM call_tallies WHERE agent_id = '*' AND minutes = 360";
  for (let done = 0; done < traces; await sleep(1000)) {
    done = (await client.query(counted)).rows[0].sum ?? 0;
    process.stderr.write(`\rAdded up ${done} of ${traces} traces`);
  }
  const talliedAfter = seconds();
  process.stderr.write("\nVacuuming\n");
  // Autovacuum would have done this in the course of 90 days.
  await client.query("VACUUM ANALYZE");
  const { rows } = await client.query("SELECT pg_size_pretty(pg_database_size(current_database())) AS size");
  return `Filled after ${filledAfter} s, and added up after ${talliedAfter} s. The database holds ${rows[0].size}.`;
}

async function signInAsAdmin(client: pg.Client, origin: string): Promise<string> {
  const [email, password] = ["admin@example.com", randomBytes(24).toString("hex")];
  await client.query(
    "INSERT INTO users (id, email, name, role, password_hash, created_at) VALUES ($1, $2, 'Admin', 'admin', $3, now())",
    [idOf("usr", 100), email, await hashPassword(password)],
  );
  const { cookie, error } = await trySignIn(origin, email, password);
  if (!cookie) throw new Error(`Could not sign in: ${error}`);
  return cookie;
}

async function timePage(url: string, cookie: string): Promise<number> {
  const start = performance.now();
  const response = await fetch(url, { headers: { cookie }, redirect: "manual" });
  const text = await response.text();
  if (response.status !== 200 || text.includes("This page could not be shown"))
    throw new Error(`${url} failed`);
  return performance.now() - start;
}
