import { z } from "zod";
import { filterText, pageQuery } from "@/lib/core/page";

const moment = z.iso
  .datetime({ offset: true, error: "must be a time such as 2030-01-31T09:00:00Z" })
  .transform((text) => new Date(text))
  .refine((date) => date.getTime() >= 0 && date.getUTCFullYear() <= 9999, "must lie between 1970 and 9999");

/** The filters that every list of records has. */
export const recordQuery = pageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, "must be the `next` of an earlier page")
    .optional(),
  agent: filterText.optional().describe("An agent's id or name."),
  since: moment.optional().describe("At or after this time."),
  until: moment.optional().describe("Before this time."),
});
