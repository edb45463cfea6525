import { z } from "zod";
import { type Disclosure, disclosureOf } from "@/lib/approvals/drill";
import { nameActors } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { MINUTE } from "@/lib/core/clock";
import type { Prisma } from "@/lib/db/generated/client";

/** For an interval of 95%. */
const Z = 1.96;
const DISCLOSED_FOR = 10 * MINUTE;

const catchRateSchema = z.object({
  answered: z.number().int(),
  caught: z.number().int(),
  rate: z.number().nullable().describe("From 0 to 1. Null until a drill has been answered."),
  interval: z.object({ low: z.number(), high: z.number() }).nullable().describe("Wilson's, of 95%."),
});

export const drillResultsSchema = z.object({
  overall: catchRateSchema,
  people: z.array(catchRateSchema.extend({ id: z.string(), name: z.string() })),
  unanswered: z.number().int().describe("They expired or were cancelled, and are in no rate."),
});

export type CatchRate = z.output<typeof catchRateSchema>;
export type DrillResults = z.output<typeof drillResultsSchema>;

export interface EndedDrill extends Disclosure {
  id: string;
  tool: string;
  decidedBy: string | null;
  createdAt: Date;
}

export function catchRate(caught: number, answered: number): CatchRate {
  if (answered === 0) return { answered, caught, rate: null, interval: null };
  const centre = (caught + Z ** 2 / 2) / (answered + Z ** 2);
  const margin =
    (Z * Math.sqrt((caught * (answered - caught)) / answered + Z ** 2 / 4)) / (answered + Z ** 2);
  const interval = { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
  return { answered, caught, rate: caught / answered, interval };
}

/** `drills` has the newest first. An open drill is in none of it, or the figures would give it away. */
export async function readDrillResults(
  context: Context,
  { since, agentIds }: { since: number; agentIds?: string[] },
): Promise<DrillResults & { drills: EndedDrill[] }> {
  const drills = await readEnded(context, { createdAt: { gte: new Date(since) } }, agentIds);
  const answered = drills.filter(({ result }) => result !== "unanswered");
  const rateOf = (some: EndedDrill[]) =>
    catchRate(some.filter(({ result }) => result === "caught").length, some.length);

  const ids = [...new Set(answered.flatMap(({ decidedBy }) => decidedBy ?? []))];
  const nameOf = await nameActors(context, ids);
  const people = ids
    .map((id) => ({ id, name: nameOf(id), ...rateOf(answered.filter(({ decidedBy }) => decidedBy === id)) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  return { overall: rateOf(answered), people, unanswered: drills.length - answered.length, drills };
}

/** The drill that this person has just decided, perhaps in a group and so without seeing its card. */
export async function findJustDecided(context: Context, actor: Actor): Promise<EndedDrill | undefined> {
  const decidedAt = { gte: new Date(context.clock.now() - DISCLOSED_FOR) };
  return (await readEnded(context, { decidedBy: actor.id, decidedAt }))[0];
}

async function readEnded(
  { db }: Context,
  where: Prisma.ApprovalWhereInput,
  agentIds?: string[],
): Promise<EndedDrill[]> {
  const rows = await db.approval.findMany({
    where: { ...where, call: { drill: { not: null }, agentId: agentIds && { in: agentIds } } },
    select: {
      id: true,
      status: true,
      decidedBy: true,
      createdAt: true,
      call: { select: { tool: true, drill: true } },
    },
    orderBy: { id: "desc" },
  });
  return rows.flatMap(({ status, call, ...row }) => {
    const disclosure = disclosureOf(status, call.drill);
    return disclosure ? { ...row, tool: call.tool, ...disclosure } : [];
  });
}
