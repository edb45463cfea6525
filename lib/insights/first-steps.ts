import type { Context } from "@/lib/context";

export type FirstStep = "source" | "agent" | "call";

/** What a new installation has to do next. Null once a call has passed through it. */
export async function nextFirstStep({ db, snapshots }: Context): Promise<FirstStep | null> {
  if (await db.record.findFirst({ where: { traceId: { not: null } }, select: { id: true } })) return null;
  if (snapshots.latest.sources.length === 0) return "source";
  return snapshots.latest.agents.size === 0 ? "agent" : "call";
}
