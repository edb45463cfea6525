import { loadWhitelists } from "@/lib/agents/load-whitelists";
import { indexNames } from "@/lib/agents/name-index";
import { loadTools } from "@/lib/catalog/load";
import type { Transaction } from "@/lib/db/client";
import type { Effect } from "@/lib/db/generated/enums";
import type { Change } from "@/lib/records/change";
import type { Entry } from "@/lib/records/entry";
import { Attribution } from "./attribution";
import { type LedgerEvent, writeEvents } from "./write-events";

/** Tools by exposed name. */
type Effects = Map<string, Effect>;

const ALTERS_GRANTS = /^grant\.(added|removed)$/;
const ALTERS_CATALOG = /^(source|tool)\./;

/**
 * Compares what each agent may call now with what the ledger says, and writes a grant event for each
 * difference. `entries` are the change's records, which tell where to look and why it differs.
 */
export async function reconcile(
  change: Change,
  entries: Entry[],
  { wholeCatalog = entries.some(({ kind }) => ALTERS_CATALOG.test(kind)) } = {},
): Promise<void> {
  const edits = entries.filter(({ kind }) => ALTERS_GRANTS.test(kind));
  if (edits.length === 0 && !wholeCatalog) return;

  const { db } = change;
  const agents = await loadWhitelists(db);
  const callable = await loadCallable(change);
  const editedTeams = new Set(edits.map(({ agentId, data }) => (agentId ? undefined : Object(data).teamId)));
  const editedAgents = new Set([
    ...edits.flatMap(({ agentId }) => agentId ?? []),
    ...agents.filter(({ teamId }) => teamId && editedTeams.has(teamId)).map(({ id }) => id),
  ]);
  const movedTools = wholeCatalog ? await findMovedTools(db, callable) : [];
  const held = await loadHeld(db, [...editedAgents], movedTools);

  const [everyTool, moved] = [indexNames([...callable.keys()]), indexNames(movedTools)];
  const attribution = new Attribution(entries, change.actor);
  const events: LedgerEvent[] = [];
  for (const agent of [...agents, ...attribution.removedAgents()]) {
    const before: Effects = held.get(agent.id) ?? new Map();
    const covered = (editedAgents.has(agent.id) ? everyTool : moved).coveredBy(agent.whitelist);
    for (const tool of new Set([...covered.map(({ exposedName }) => exposedName), ...before.keys()])) {
      const was = before.get(tool);
      const is = agent.whitelist.covers(tool) ? callable.get(tool) : undefined;
      if (was === is) continue;

      const why = attribution.explain(agent, tool, { was, is, isCallable: callable.has(tool) });
      const event = { agentId: agent.id, agentName: agent.name, teamId: agent.teamId, tool, ...why };
      if (was) events.push({ ...event, effect: was, delta: -1 });
      if (is) events.push({ ...event, effect: is, delta: 1 });
    }
  }
  await writeEvents(change, events);
}

async function loadCallable({ db, context }: Change): Promise<Effects> {
  const { tools } = await loadTools(db, context.snapshots.latest.definitions);
  const callable = tools.filter(({ kind, state }) => kind === "tool" && state === "active");
  return new Map(callable.map(({ exposedName, effect }) => [exposedName, effect]));
}

/** A tool that the ledger knows with its present effect has changed for nobody whose grants are the same. */
async function findMovedTools(db: Transaction, callable: Effects): Promise<string[]> {
  const rows = await db.grantedTool.groupBy({ by: ["tool", "effect"] });
  const known = new Set(rows.map(({ tool }) => tool));
  const changed = rows.filter(({ tool, effect }) => callable.get(tool) !== effect).map(({ tool }) => tool);
  return [...new Set([...changed, ...[...callable.keys()].filter((tool) => !known.has(tool))])];
}

async function loadHeld(db: Transaction, agentIds: string[], tools: string[]): Promise<Map<string, Effects>> {
  const rows = await db.$queryRaw<{ agent: string; held: Record<string, Effect> }[]>`
    SELECT agent_id AS agent, json_object_agg(tool, effect) AS held FROM granted_tools
    WHERE agent_id = ANY (${agentIds}) OR tool IN (SELECT unnest(${tools}::text[]))
    GROUP BY agent_id`;
  return new Map(rows.map(({ agent, held }) => [agent, new Map(Object.entries(held))]));
}
