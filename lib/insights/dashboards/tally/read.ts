import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { Prisma } from "@/lib/db/generated/client";
import { type Period, QUARTER } from "../calendar";
import type { Scope } from "../scope";
import { ALL_AGENTS, FIGURES, type Figure, STRETCHES } from "./figures";
import { BUCKETS } from "./histogram";
import { findBacklogs } from "./tally";

export type Tally = Record<Figure, number> & { latency: number[] };

const FIGURE_SUMS = FIGURES.map((name) => `coalesce(sum(${name}), 0)::float8 AS ${name}`);
const BUCKET_SUMS = Array.from(
  { length: BUCKETS },
  (_, bucket) => `coalesce(sum(latency[${bucket + 1}]), 0)`,
);

/** One tally for each of the scope's periods. */
export function readTallies({ db }: Context, { periods, agentIds = [ALL_AGENTS] }: Scope): Promise<Tally[]> {
  const runs = periods.flatMap((period, position) => cover(period).map((run) => ({ position, ...run })));
  return db.$queryRaw(Prisma.sql`
    SELECT ${Prisma.raw(`${FIGURE_SUMS}, ARRAY[${BUCKET_SUMS}]::float8[] AS latency`)}
    FROM json_to_recordset(${JSON.stringify(runs)}::json) AS run(position int, minutes smallint, since bigint, until bigint)
    LEFT JOIN LATERAL (
      SELECT * FROM call_tallies
      WHERE agent_id = ANY (${agentIds}::text[]) AND minutes = run.minutes
        AND at >= to_timestamp(since / 1000) AND at < to_timestamp(until / 1000) OFFSET 0
    ) AS tally ON true
    GROUP BY position ORDER BY position`);
}

/** Fills a period exactly, with the longest stretches that fit. Neighbours of one length make a run. */
function cover({ since, until }: Period) {
  const runs: { minutes: number; since: number; until: number }[] = [];
  for (let at = since; at < until; ) {
    const fits = (minutes: number) => at % (minutes * MINUTE) === 0 && at + minutes * MINUTE <= until;
    const minutes = STRETCHES.find(fits) ?? QUARTER / MINUTE;
    const end = at + minutes * MINUTE;
    const last = runs.at(-1);
    if (last?.minutes === minutes) last.until = end;
    else runs.push({ minutes, since: at, until: end });
    at = end;
  }
  return runs;
}

/**
 * Ids between which every call record of this time lies. PostgreSQL does not know that ids follow time,
 * and without them it would walk the log from its end to reach last month.
 */
export async function idsBetween({ db }: Context, since = new Date(0), until?: Date): Promise<Prisma.Sql> {
  // Asked first, so that a record which is added up meanwhile is seen by one of the two.
  const backlogs = (await findBacklogs(db)).filter(({ firstAt }) => !until || firstAt < until);
  const at = { gt: new Date(since.getTime() - QUARTER), lt: until };
  const { _min, _max } = await db.callTally.aggregate({
    where: { agentId: ALL_AGENTS, minutes: QUARTER / MINUTE, at },
    _min: { firstId: true },
    _max: { lastId: true },
  });

  const firsts = [_min.firstId ?? [], backlogs.map(({ firstId }) => firstId)].flat();
  const [first] = firsts.sort((a, b) => Number(a - b));
  if (first === undefined) return Prisma.sql`false`;
  return backlogs.length > 0
    ? Prisma.sql`id >= ${first}`
    : Prisma.sql`id BETWEEN ${first} AND ${_max.lastId}`;
}

/** Keeps PostgreSQL from taking a condition for a rare one, and then sorting all the matches to show fifty. */
export function unplanned(condition: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`coalesce(${condition}, false)`;
}

/** Matches the one record of each call that counted towards the figure. */
export function countedTowards(figure: Figure): Prisma.Sql {
  return figure === "allow"
    ? unplanned(Prisma.sql`data ->> 'verdict' = 'allow'`)
    : Prisma.sql`id IN (SELECT record_id FROM counted_records WHERE figure = ${figure})`;
}
