import { z } from "zod";

// Browser code may import this file.

/** Fewer approvals than this say too little about what people accept. */
export const FEWEST_APPROVALS = 10;

const count = z.number().int();

const suggestionSchema = z.object({
  agentId: z.string(),
  agent: z.string(),
  tool: z.string(),
  reasons: z.array(z.string()).describe("What holds these calls now."),
  conditions: z.array(z.string()).describe("In words, what a call must meet to be released."),
  changes: z.array(
    z.object({ name: z.string(), isNew: z.boolean(), managed: z.boolean(), text: z.string() }),
  ),
  rules: z.string().describe("The rules to save, as a JSON list. Each takes the place of its namesake."),
  shadowRule: z.string().describe("As JSON, a shadow rule that marks the same calls."),
  isInShadow: z.boolean().describe("That shadow rule is saved already."),
  saved: z.object({ calls: count, traces: z.array(z.string()) }).describe("The prompts that it removes."),
  approvals: count.describe("Those of them that a person approved."),
  rubberStamps: count.describe("Those that were approved within three seconds of being opened."),
  refusedKept: count.describe("The rejected, edited and grave calls of this agent and tool. It passes none."),
  cannotTell: count.describe("Other calls whose verdict under it cannot be told."),
});

export const suggestionsSchema = z.object({
  version: count.describe("The policy that they build on."),
  prompts: count.describe("In the range."),
  items: z.array(suggestionSchema),
});

export type Suggestion = z.output<typeof suggestionSchema>;
export type Suggestions = z.output<typeof suggestionsSchema>;
