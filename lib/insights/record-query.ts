import { z } from "zod";
import { pageQuery } from "@/lib/core/page";

const moment = z.iso.datetime({ offset: true }).transform((text) => new Date(text));

/** The filters that every list of records has. */
export const recordQuery = pageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, "must be the `next` of an earlier page")
    .optional(),
  agent: z.string().optional().describe("An agent's id or name."),
  since: moment.optional(),
  until: moment.optional(),
});
