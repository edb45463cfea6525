import { nameActors } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import { may } from "@/lib/core/actor";
import type { AlertKind } from "@/lib/db/generated/enums";
import type { Scope } from "../scope";

export function describeAlert(kind: AlertKind, subjectId: string, person = "An approver") {
  return kind === "growth"
    ? { title: "A whitelist is growing faster", path: `/growth?agent=${subjectId}` }
    : { title: `${person} may be rubber-stamping`, path: `/fatigue/decisions?range=7d&person=${subjectId}` };
}

/** The episodes that are going on, the latest first. One about a person rests on every agent's requests. */
export async function listAlerts(context: Context, { actor, agentIds }: Scope) {
  const all = await context.db.alert.findMany({ orderBy: { startedAt: "desc" } });
  const alerts = all.filter(({ kind, subjectId }) =>
    kind === "growth" ? (agentIds?.includes(subjectId) ?? true) : may(actor, "see every agent"),
  );
  const nameOf = await nameActors(
    context,
    alerts.map(({ subjectId }) => subjectId),
  );
  return alerts.map((alert) => ({
    ...alert,
    ...describeAlert(alert.kind, alert.subjectId, nameOf(alert.subjectId)),
  }));
}

export type AlertView = Awaited<ReturnType<typeof listAlerts>>[number];
