import { DAY } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { RUBBER_STAMP_UNDER, readDecisions } from "../fatigue/decisions";
import { GRANT_EVENTS } from "../growth/events";
import { groupBy } from "../statistics";

const WEEK = 7 * DAY;

/** It takes more to begin an episode than to keep one going, so a figure near the line does not ring again and again. */
export interface Sign {
  subjectId: string;
  begins: boolean;
  lasts: boolean;
  sentence: string;
}

const GROWTH = { begins: { tools: 5, times: 2 }, lasts: { tools: 3, times: 1 }, earlierWeeks: 4 };
const STAMPING = { latest: 20, leastDecisions: 10, begins: 0.6, lasts: 0.3 };

/** Compares each agent's net additions of the last seven days with its weekly average before them. */
export async function growthSigns(db: Transaction, now: number): Promise<Sign[]> {
  const weekAgo = new Date(now - WEEK);
  const agents = await db.$queryRaw<
    { id: string; name: string; firstAt: Date; recent: number; earlier: number }[]
  >(Prisma.sql`
    SELECT agents.id, name, first_at AS "firstAt",
      coalesce(sum(delta) FILTER (WHERE at > ${weekAgo}), 0)::int AS recent,
      coalesce(sum(delta) FILTER (WHERE at <= ${weekAgo}), 0)::int AS earlier
    FROM ${GRANT_EVENTS} JOIN agents ON agents.id = agent_id
    WHERE NOT is_set_up AND at > ${new Date(now - (GROWTH.earlierWeeks + 1) * WEEK)}
    GROUP BY 1, 2, 3`);

  return agents.map(({ id, name, firstAt, recent, earlier }) => {
    const weeksKnown = (weekAgo.getTime() - firstAt.getTime()) / WEEK;
    const usual = Math.max(0, earlier) / Math.min(Math.max(weeksKnown, 1), GROWTH.earlierWeeks);
    const reaches = ({ tools, times }: typeof GROWTH.begins) => recent >= tools && recent > times * usual;
    return {
      subjectId: id,
      begins: reaches(GROWTH.begins),
      lasts: reaches(GROWTH.lasts),
      sentence: `${name} gained ${recent} tools in the last 7 days, against ${Number(usual.toFixed(1))} a week before that.`,
    };
  });
}

/** Looks at each person's latest timed decisions of the last seven days. The sentence is stored in clear, so it names nobody. */
export async function stampingSigns(db: Transaction, now: number): Promise<Sign[]> {
  const timed = (await readDecisions(db, now - WEEK)).filter(({ lookedMs }) => lookedMs !== null);
  return [...groupBy(timed, ({ personId }) => personId)].map(([subjectId, own]) => {
    const latest = own.slice(-STAMPING.latest);
    const stamps = latest.filter(({ isRubberStamp }) => isRubberStamp).length;
    return {
      subjectId,
      begins: latest.length >= STAMPING.leastDecisions && stamps / latest.length >= STAMPING.begins,
      lasts: stamps / latest.length >= STAMPING.lasts,
      sentence: `${stamps} of their last ${latest.length} decisions were approvals after less than ${RUBBER_STAMP_UNDER / 1000} seconds of looking.`,
    };
  });
}
