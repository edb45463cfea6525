import { z } from "zod";
import { secondsIn } from "@/lib/core/duration";
import { Effect, Zone } from "@/lib/db/generated/enums";
import { concernNames } from "@/lib/flow/concerns";
import { jsonObjectSchema } from "@/lib/json/schema";
import type { Json } from "@/lib/json/value";
import { verdicts } from "@/lib/policy/rule";

/** YAML also allows a space before the hour, and `date` writes its offset with no colon. */
const time = z
  .string()
  .transform((text) =>
    text
      .trim()
      .replace(/(?<=\d) (?=\d)/, "T")
      .replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2"),
  )
  .pipe(
    z.iso.datetime({
      offset: true,
      error: "must be a time with its zone, such as 2026-03-02T18:30:00+09:00",
    }),
  )
  .transform(Date.parse);

export const expectationSchema = z.strictObject({
  verdict: z.enum(verdicts),
  code: z.string().optional(),
  /** One of the rules that gave the verdict. */
  rule: z.string().normalize().optional(),
  /** A row of flow control that refused or held it, or `destructive`. */
  reason: z.enum([...concernNames, "destructive"]).optional(),
  zone: z.enum(Zone).optional(),
  /** A part of the result's text, as the agent gets it. */
  shown: z.string().min(1).optional(),
  effect: z.enum(Effect).optional(),
  /** A part of what the agent is told. */
  message: z.string().min(1).optional(),
  /** All of them, as they would run. */
  arguments: jsonObjectSchema.optional(),
});

/** What a case says once, for all of its calls. */
const sharedFields = {
  agent: z.string().normalize().optional(),
  tool: z.string().optional(),
  subject: z.string().optional(),
  claims: jsonObjectSchema.optional(),
  /** By rule, the `result` that its decision point gives. */
  answers: z.record(z.string().normalize(), z.custom<Json>()).optional(),
  time: time.optional(),
};

export const callSchema = z.strictObject({
  ...sharedFields,
  arguments: jsonObjectSchema.optional(),
  /** What the tool returns if the call runs: its text, its data, or a whole MCP result. */
  result: z.custom<Json>().optional(),
  after: z
    .string()
    .refine((text) => secondsIn(text) !== undefined, "must be a time such as 30s, 24h or 7d")
    .transform((text) => secondsIn(text) ?? 0)
    .optional(),
  repeat: z.int().min(1).max(10_000).optional(),
  /** A person lets it through if it is held, so that it spends. */
  approved: z.boolean().optional(),
  /** For a source of files: there is a file where the call would put one. */
  exists: z.boolean().optional(),
  expect: z.preprocess(
    (value) => (typeof value === "string" ? { verdict: value } : value),
    expectationSchema,
  ),
});

const name = z.string().trim().min(1).optional();
export const singleCaseSchema = callSchema.extend({ name });
export const sequenceSchema = z.strictObject({ name, ...sharedFields, calls: z.array(z.unknown()).min(1) });

/** As an MCP server lists it. */
export const definitionSchema = z.strictObject({
  description: z.string().optional(),
  inputSchema: jsonObjectSchema.optional(),
  annotations: jsonObjectSchema.optional(),
});

export const fileSchema = z.strictObject({ tools: z.unknown().optional(), cases: z.unknown().optional() });

export type Expectation = z.output<typeof expectationSchema>;
export type WrittenCall = z.output<typeof callSchema>;
