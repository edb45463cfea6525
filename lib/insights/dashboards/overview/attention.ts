import type { Context } from "@/lib/context";
import { may } from "@/lib/core/actor";
import { MINUTE } from "@/lib/core/clock";
import { listAlerts } from "../alerts/list";
import { readBacklog } from "../fatigue/prompts";
import type { Scope } from "../scope";
import { findBacklogs } from "../tally/tally";

/** What is waiting for a person now, whatever the range. */
export async function readAttention(context: Context, scope: Scope) {
  const { db, snapshots } = context;
  const ofScope = { agentId: scope.agentIds && { in: scope.agentIds } };
  const [alerts, backlog, findings, unknown, untallied] = await Promise.all([
    listAlerts(context, scope),
    readBacklog(context, scope),
    db.finding.count({ where: { ...ofScope, dismissedAt: null } }),
    db.dispatch.count({ where: { ...ofScope, unknown: true } }),
    findBacklogs(db),
  ]);
  const tools = may(scope.actor, "see the catalog") ? snapshots.latest.tools : [];
  return {
    alerts,
    backlog,
    findings,
    unknown,
    quarantined: tools.filter(({ state }) => state === "quarantined").length,
    /** As after an upgrade, when a long log has yet to be added up. */
    isCatchingUp: untallied.some(({ firstAt }) => firstAt.getTime() < scope.now - MINUTE),
  };
}

export type Attention = Awaited<ReturnType<typeof readAttention>>;

/** Those that are down come first. Empty for whoever may not see the catalog. */
export async function readSourceHealth({ db }: Context, { actor, since }: Scope) {
  if (!may(actor, "see the catalog")) return [];
  const sources = await db.source.findMany({
    // Nothing is reached for a client source, so it is neither up nor down.
    where: { kind: { not: "client" } },
    select: {
      id: true,
      name: true,
      health: true,
      paused: true,
      faults: { where: { at: { gte: new Date(since) } }, orderBy: { id: "desc" }, select: { at: true } },
    },
    orderBy: { name: "asc" },
  });
  return sources
    .map(({ faults, ...source }) => ({ ...source, lastFaultAt: faults[0]?.at ?? null }))
    .sort((a, b) => Number(b.health === "down") - Number(a.health === "down"));
}

export type SourceHealth = Awaited<ReturnType<typeof readSourceHealth>>[number];
