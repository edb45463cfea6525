import { vi } from "vitest";
import { startGate, type TestGate } from "./gate";
import { tool } from "./tools";
import type { ScriptedTool } from "./upstreams/scripted";

/** A gate with one source, `app`, and one agent that may use all of it. */
export async function startScene(
  tools: ScriptedTool[] = everyEffect(),
  options?: Parameters<typeof startGate>[0],
) {
  const gate = await startGate(options);
  const upstream = await gate.addScriptedSource("app", tools);
  const agent = await gate.addAgent("bot", ["app__*"]);
  return { gate, upstream, agent, token: agent.token };
}

export const everyEffect = () => [tool("get", "read"), tool("put", "write"), tool("drop", "destructive")];

export const textOf = (outcome) => outcome.result.content[0].text;

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 20 });

export async function getCall(gate: TestGate, token: string, id: string, waitSeconds = 0) {
  return (await gate.request(`/api/v1/calls/${id}?waitSeconds=${waitSeconds}`, { token })).body;
}

/** The kinds of a call's records, in order. */
export async function storyOf(gate: TestGate, id: string) {
  return (await gate.admin(`traces/${id}`)).body.records.map((record) => record.kind.replace("call.", ""));
}

/** Every row of every table as text, with binary columns as they would read if they were not encrypted. */
export async function dumpDatabase({ context: { db } }: TestGate) {
  const tables = await db.$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`;
  const rows = await Promise.all(
    tables.map(({ tablename }) => db.$queryRawUnsafe(`SELECT t::text FROM ${tablename} t`)),
  );
  const dump = JSON.stringify(rows);
  return (
    dump + (dump.match(/(?<=\\x)[0-9a-f]+/g) ?? []).map((hex) => Buffer.from(hex, "hex").toString()).join()
  );
}
