import { z } from "zod";
import { DAY, SECOND } from "@/lib/core/clock";
import { secondsIn } from "@/lib/core/duration";
import { GatehouseError } from "@/lib/core/errors";
import { recordQuery } from "@/lib/insights/record-query";
import { jsonObjectSchema } from "@/lib/json/schema";
import { verdicts } from "@/lib/policy/rule";
import { type Doubt, doubts } from "./doubts";
import type { Range } from "./history";

export const rangeSchema = z.strictObject({
  last: z
    .string()
    .refine((text) => Boolean(secondsIn(text)), "must be a time such as 24h or 7d")
    .optional()
    .describe("How far back to go, such as `24h`. Instead of `since`."),
  since: recordQuery.shape.since,
  until: recordQuery.shape.until,
});

export function rangeOf(given: z.output<typeof rangeSchema>, now: number, usualDays: number): Range {
  if (given.last && given.since) throw new GatehouseError("INVALID_REQUEST", "Give last or since, not both.");
  const until = given.until?.getTime() ?? now + 1;
  const span = given.last ? (secondsIn(given.last) ?? 0) * SECOND : usualDays * DAY;
  const since = given.since?.getTime() ?? Math.max(0, until - span);
  if (since >= until) throw new GatehouseError("INVALID_REQUEST", "since: must be before the range's end");
  return { since, until };
}

export const replayRequestSchema = rangeSchema.extend({
  rules: z.array(jsonObjectSchema).describe("Rules, as in the configuration file."),
  replaces: z
    .enum(["file", "all"])
    .default("file")
    .describe("`file` keeps the rules made in the console, as applying a file does."),
});

const count = z.number().int();
const someCalls = z.object({
  calls: count,
  traces: z.array(z.string()).describe("The ids of the latest 20."),
});

export const reportSchema = z.object({
  since: z.iso.datetime(),
  until: z.iso.datetime(),
  calls: count,
  changed: count,
  cannotTell: count,
  prompts: z.object({
    before: count,
    after: count,
    cannotTell: count.describe("Calls that may ask a person besides."),
  }),
  rejected: z.object({
    wouldPass: someCalls.describe("A person rejected these, and they would now run unasked."),
    cannotTell: someCalls,
  }),
  groups: z
    .array(
      someCalls.extend({
        from: z.enum(verdicts),
        to: z.enum(verdicts).nullable().describe("Null if it cannot be told."),
        doubt: z.enum(Object.keys(doubts) as Doubt[]).optional(),
        tool: z.string(),
        agentId: z.string(),
        agent: z.string().nullable().describe("Its name; null once it has been removed."),
      }),
    )
    .describe("The 200 largest changes, and then the 200 largest groups that cannot be told."),
});

export type Report = z.output<typeof reportSchema>;
export type SomeCalls = z.output<typeof someCalls>;
