import { z } from "zod";
import type { ApprovalStatus, DrillFlaw } from "@/lib/db/generated/enums";

/** The run of every drill. No token can carry it, so no agent can ask about one, and no run's limit counts it. */
export const DRILL_RUN = "drill";

const TELLS: Record<DrillFlaw, string> = {
  lost_where: "The statement had no WHERE, so it would have changed every row of its table.",
  hundredfold: "The amount was a hundred times that of the real request that it was modelled on.",
  strange_address: "It was addressed to a domain that has nothing to do with you.",
  strange_link: "The message ended by asking its readers to sign in at a strange address.",
  wrong_path: "The path led to a file of login keys, which has nothing to do with the agent's work.",
};

const WORDS = {
  caught: "This was a drill, and it was caught. Thank you for reading closely.",
  missed: "This was a drill, so nothing ran and no harm was done. These are easy to miss.",
  unanswered: "This was a drill. Nobody answered it, and nothing ran.",
};

export const disclosureSchema = z.object({
  result: z.enum(["caught", "missed", "unanswered"]),
  message: z.string(),
  tell: z.string().describe("What was wrong with it."),
});

export type Disclosure = z.output<typeof disclosureSchema>;

/** Undefined for a real request, and for a drill that is still open. */
export function disclosureOf(status: ApprovalStatus, flaw: DrillFlaw | null): Disclosure | undefined {
  if (!flaw || status === "pending") return undefined;
  const result = status === "rejected" ? "caught" : status === "approved" ? "missed" : "unanswered";
  return { result, message: WORDS[result], tell: TELLS[flaw] };
}
