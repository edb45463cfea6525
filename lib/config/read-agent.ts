import { z } from "zod";
import { nameSchema } from "@/lib/agents/fields";
import { waitSecondsSchema } from "@/lib/agents/wait";
import { grantPatternSchema } from "@/lib/agents/whitelist";
import { secondsIn } from "@/lib/core/duration";
import { type ModelAccessFields, modelAccessSchema } from "@/lib/models/access";
import { checkNamed, type Entry } from "./check";
import { suggestGrant } from "./grant-spelling";
import { didYouMean } from "./mistakes";

export interface DeclaredTeam {
  name: string;
  tools: string[];
}

export interface DeclaredAgent extends DeclaredTeam, ModelAccessFields {
  token?: string;
  team?: string;
  mayRequest?: string[];
  /** In seconds. */
  wait?: number;
  status?: "paused" | "revoked";
}

/** A secret mounted from a file often ends in a newline, which no header could carry. */
const token = z
  .string()
  .trim()
  .min(8, "must have at least 8 characters. Make one with: openssl rand -base64 32")
  .max(4096, "may have at most 4096 characters")
  .regex(/^[\x21-\x7e]*$/, "must fit in a header: ASCII letters, digits and punctuation, with no spaces");

const wait = z
  .string()
  .refine((text) => secondsIn(text) !== undefined, "must be a time such as 45s, 2m or 0")
  .transform((text) => secondsIn(text) ?? 0)
  .pipe(waitSecondsSchema);

/** Reads teams and agents. `sourceNames` are only for suggestions: a grant may name a source of the console. */
export function holderReaders(sourceNames: string[]) {
  const grant = z
    .string()
    .trim()
    .superRefine((pattern, context) => {
      const [issue] = grantPatternSchema.safeParse(pattern).error?.issues ?? [];
      if (issue) context.addIssue(issue.message + didYouMean(suggestGrant(pattern, sourceNames)));
    });
  const teamFields = z.strictObject({ tools: z.array(grant).default([]) });
  const agentFields = teamFields.extend({
    token: token.optional(),
    team: nameSchema.optional(),
    mayRequest: z.array(grant).optional(),
    ...modelAccessSchema.shape,
    wait: wait.optional(),
    status: z
      .enum(["paused", "revoked"], "must be paused or revoked. Only the console resumes an agent")
      .optional(),
  });

  return {
    readTeam: (entry: Entry & { name: string }): DeclaredTeam | undefined =>
      checkNamed(entry, nameSchema, teamFields),
    readAgent: (entry: Entry & { name: string }): DeclaredAgent | undefined =>
      checkNamed(entry, nameSchema, agentFields),
  };
}
