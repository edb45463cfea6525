import { readMasking } from "@/lib/masking/admin/store";
import { loadContracts } from "@/lib/models/contracts";
import { loadProviders } from "@/lib/models/providers";
import { readQuotable } from "@/lib/models/quotable";
import { loadPolicy } from "@/lib/policy/store";
import type { Change } from "@/lib/records/change";

export type Stored = Awaited<ReturnType<typeof readStored>>;

/** What the database holds before the file is applied, by name. */
export async function readStored({ db, context }: Change) {
  return {
    sources: byName(await db.source.findMany()),
    teams: byName(await db.team.findMany()),
    agents: byName(await db.agent.findMany()),
    channels: byName(await db.channel.findMany()),
    providers: byName(await loadProviders(db, context.keys)),
    contracts: byName(await loadContracts(db)),
    quotable: await readQuotable(db, context.keys),
    rules: (await loadPolicy(db, context.keys, context.snapshots.latest.policy)).rules,
    sso: await db.singleSignOn.findMany(),
    masking: await readMasking(db, context.keys),
  };
}

/** What an earlier file declared and this one does not. */
export function dropped<Row extends { name: string; managed: boolean }>(
  rows: Map<string, Row>,
  declared: { name: string }[],
): Row[] {
  const kept = byName(declared);
  return [...rows.values()].filter((row) => row.managed && !kept.has(row.name));
}

export function byName<Row extends { name: string }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.name, row]));
}
