import { z } from "zod";
import { nameSchema } from "@/lib/agents/fields";
import { grantPatternSchema, modelPatternSchema } from "@/lib/agents/whitelist";
import { secondsIn } from "@/lib/core/duration";
import { Content, Zone } from "@/lib/db/generated/enums";
import { concernNames } from "@/lib/flow/concerns";
import type { Json } from "@/lib/json/value";
import { approversSchema } from "./approvers";
import { codingRuleNames, isBuiltIn } from "./coding/rules";

// Browser code may import this file. Expressions are checked in `compile-rule.ts`.

export const MAX_RULES = 5000;

/** Strictest first. */
export const verdicts = ["deny", "hold", "mask", "warn", "allow"] as const;
export type Verdict = (typeof verdicts)[number];

export const modelVerdicts: Verdict[] = ["deny", "warn"];

const ONLY_FOR_TOOLS = ["tools", "set", "clamp", "consult", "overrides", "zone", "content"] as const;

const LONGEST_PERIOD_SECONDS = 366 * 86_400;

const expression = z.string().trim().min(1, "must not be empty").max(4000);

/** `a.b` is `b` within the argument `a`. */
const argumentName = z.string().regex(/^[^.]+(\.[^.]+)*$/, "must be an argument's name");

const someOf = (item: z.ZodString) =>
  z.array(item).min(1, "must name at least one, or be left out to mean all");

const hostPattern = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .regex(
    /^(\*\.(?=[^.]+\.))?[a-z\d_-]+(\.[a-z\d_-]+)*$/,
    "must be a host such as example.com or *.example.com, with no scheme, port or path",
  );

const budget = z.strictObject({
  limit: z.number().min(0).max(1e15),
  per: z.string().refine((text) => {
    const seconds = secondsIn(text) ?? 0;
    return seconds >= 1 && seconds <= LONGEST_PERIOD_SECONDS;
  }, "must be a time such as 1m, 24h or 7d, of up to a year"),
  /** What one call spends. Without it, each spends 1. */
  sum: expression.optional(),
  /** Calls for which it gives the same value share a budget. Without it, each agent has its own. */
  by: expression.optional(),
});

const bounds = z
  .strictObject({ min: z.number().optional(), max: z.number().optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, "needs min or max")
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, "min must not be above max");

const decisionPoint = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold credentials: use token"),
  token: z
    .string()
    .regex(/^[\x21-\x7e]+$/, "must be ASCII, with no spaces")
    .optional(),
  timeoutMs: z.number().int().min(10).max(30_000).optional(),
});

export const ruleSchema = z
  .strictObject({
    name: nameSchema,
    description: z.string().trim().max(1000).optional(),
    tools: someOf(grantPatternSchema).optional(),
    /** Makes it a rule about model calls, which no tool call meets. */
    models: z.array(modelPatternSchema).min(1, 'must name at least one, or "*" to mean all').optional(),
    agents: someOf(nameSchema).optional(),
    teams: someOf(nameSchema).optional(),
    when: expression.optional(),
    verdict: z.enum(verdicts).optional(),
    /** The only part of a rule that an agent ever sees. */
    message: z
      .string()
      .trim()
      .max(500)
      .regex(/^[^\0\p{Surrogate}]*$/u, "must be plain text")
      .optional(),
    /** Without it, the verdict `mask` hides the personal data and secrets in every argument. */
    mask: z.array(argumentName).min(1).optional(),
    /** A JSON value, or `{ cel: EXPRESSION }`. */
    set: z
      .record(
        argumentName,
        z.custom<Json>((value) => value !== undefined, "needs a value"),
      )
      .optional(),
    clamp: z.record(argumentName, bounds).optional(),
    budget: budget.optional(),
    consult: decisionPoint.optional(),
    approvers: approversSchema.optional(),
    /** The rows of the defaults table that yield to its verdict. */
    overrides: z.array(z.enum(concernNames)).min(1).optional(),
    /** The built-in rules whose calls get its verdict instead. It matches no others. */
    replaces: z.array(z.enum(codingRuleNames)).min(1, "must name at least one built-in rule").optional(),
    /** Further hosts that a coding agent's commands may contact. */
    hosts: z.array(hostPattern).min(1, "must name at least one host").max(500).optional(),
    /** What the calls that it matches count as, whatever their tool does. */
    zone: z.enum(Zone).optional(),
    content: z.enum(Content).optional(),
    /** Records what it would have done, and does nothing. */
    shadow: z.boolean().optional(),
  })
  .superRefine((rule, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: "custom", path: [field], message });
    const isConditional = Boolean(rule.budget || rule.consult);
    const judges = Boolean(rule.verdict || isConditional || rule.set || rule.clamp);
    const classifies = Boolean(rule.zone || rule.content);

    if (rule.models) {
      for (const field of ONLY_FOR_TOOLS) if (rule[field]) refuse(field, "cannot share a rule with models");
      if (rule.verdict && !modelVerdicts.includes(rule.verdict)) {
        refuse("verdict", "must be deny or warn in a rule about models");
      }
    }
    if (!judges && !classifies) refuse("verdict", "is required");
    if (judges && classifies) refuse(rule.zone ? "zone" : "content", "needs a rule of its own");
    if (rule.overrides && (!rule.verdict || rule.verdict === "deny" || isConditional)) {
      refuse("overrides", "needs the verdict hold, mask, warn or allow, with no budget or decision point");
    }
    if (isBuiltIn(rule))
      refuse("name", "is a built-in rule's: choose another, and name this one under replaces");
    if (rule.replaces && (!rule.verdict || isConditional)) {
      refuse("replaces", "needs a verdict, with no budget or decision point");
    }
    if (rule.hosts && (rule.verdict !== "allow" || rule.replaces)) {
      refuse("hosts", "needs the verdict allow, in a rule that replaces no other");
    }
    if (rule.mask && rule.verdict !== "mask") refuse("mask", "needs the verdict mask");
    if (rule.approvers && rule.verdict !== "hold") refuse("approvers", "needs the verdict hold");
    if (rule.budget && rule.consult) refuse("consult", "cannot share a rule with a budget");
    if (isConditional && (rule.set || rule.clamp))
      refuse(rule.set ? "set" : "clamp", "needs a rule of its own");
    if (isConditional && (rule.verdict === "allow" || rule.verdict === "mask")) {
      refuse(
        "verdict",
        "must be deny, hold or warn: it applies when the budget is spent, or the decision point objects",
      );
    }
  });

export type Rule = z.output<typeof ruleSchema>;

/** `managed` marks a rule from the configuration file. */
export type StoredRule = Rule & { managed?: boolean };

/** `start` and `end` are offsets into the expression at `path`, if the mistake is in one. */
export interface RuleMistake {
  path: (string | number)[];
  message: string;
  start?: number;
  end?: number;
}
