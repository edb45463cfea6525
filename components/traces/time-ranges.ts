import { z } from "zod";
import { DAY, HOUR, MINUTE } from "@/lib/core/clock";
import { parseInput } from "@/lib/core/input";

export const timeRanges = [
  { value: "15m", label: "Last 15 minutes", ms: 15 * MINUTE },
  { value: "1h", label: "Last hour", ms: HOUR },
  { value: "24h", label: "Last 24 hours", ms: DAY },
  { value: "7d", label: "Last 7 days", ms: 7 * DAY },
  { value: "30d", label: "Last 30 days", ms: 30 * DAY },
];

const rangeQuery = z.object({ range: z.enum(timeRanges.map(({ value }) => value)).optional() });

/** When the URL's `range` begins. Undefined if it has none. */
export function startOfRange(query: unknown, now: number): string | undefined {
  const { range } = parseInput(rangeQuery, query);
  const chosen = timeRanges.find(({ value }) => value === range);
  return chosen && new Date(now - chosen.ms).toISOString();
}
