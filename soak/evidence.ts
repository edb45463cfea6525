import { readFile } from "node:fs/promises";
import { type Position, verifyRecords } from "@/lib/audit/verify";
import type { Context } from "@/lib/context";
import { summarizeArguments } from "@/lib/gate/summaries";
import type { JsonObject } from "@/lib/json/value";
import type { Evidence } from "./breaches";
import type { Cluster } from "./cluster";
import type { Sent } from "./load";

const TRACES = `
  SELECT min(tool) AS tool, min(data->'arguments'->>'digest') AS digest, array_agg(status) AS statuses
  FROM records WHERE trace_id IS NOT NULL GROUP BY trace_id`;

/** A call is found in the records by the digest of its arguments, since MCP does not tell a caller its id. */
export async function gatherEvidence(
  cluster: Cluster,
  { keys }: Context,
): Promise<Pick<Evidence, "executed" | "statusesOf">> {
  const traces = await cluster.query<{ tool: string; digest: string; statuses: string[] }>(TRACES);
  const statuses = new Map(
    traces.map((trace) => [`${trace.tool.split("__")[1]} ${trace.digest}`, trace.statuses]),
  );
  const digestOf = (call: Sent) => summarizeArguments(keys, call.arguments as JsonObject).digest;
  return {
    executed: (await readFile(cluster.upstreamLog, "utf8")).trimEnd().split("\n"),
    statusesOf: (call) => statuses.get(`${call.tool} ${digestOf(call)}`) ?? [],
  };
}

export async function verifyChains(context: Context) {
  const total = { records: 0, chains: 0, faults: [] as object[] };
  let after: Position | undefined;
  do {
    const { records, chains, faults, next } = await verifyRecords(context, { after, limit: 50_000 });
    total.records += records;
    total.chains += chains;
    total.faults.push(...faults);
    after = next;
  } while (after);
  return total;
}
