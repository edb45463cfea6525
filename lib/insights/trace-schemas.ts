import { z } from "zod";
import {
  type CallDetails,
  type CallEvent,
  type Payload,
  type TraceStatus,
  traceStatuses,
} from "@/lib/records/entry";
import { modelSchema } from "./model-schemas";

export const traceSchema = z.object({
  id: z.string(),
  status: z.enum(traceStatuses),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  runId: z.string(),
  tool: z
    .string()
    .nullable()
    .describe("For a model call, `provider/model`. Null when the agent named one that does not exist."),
  model: modelSchema.optional().describe("Set if it is a call to a model: what its records say, together."),
  entry: z.string().optional(),
  effect: z.string().optional(),
  verdict: z.string().optional(),
  code: z.string().optional(),
  approvalId: z.string().optional(),
  startedAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  micros: z.number().describe("The time of all its steps, without the wait for a person."),
});

const payloadSchema = z.object({
  digest: z.string().describe("Keyed, so equal payloads can be matched and none can be guessed."),
  size: z.number().int().describe("Characters of its JSON text."),
  shape: z.record(z.string(), z.string()).describe("The type and size of each part, without its value."),
});

const excerptSchema = z.object({
  text: z.string().describe("The start of its JSON text."),
  cut: z.boolean(),
  altered: z
    .array(z.array(z.string()))
    .optional()
    .describe(
      "The paths of the arguments that were masked or cut. An empty one means that some are missing.",
    ),
});

export const flowSchema = z.object({
  concerns: z.array(z.string()).describe("The rows of the defaults table that the call matched."),
  overridden: z.array(z.string()).optional().describe("Those that yielded to a rule."),
  from: z
    .array(
      z.object({ concern: z.string(), traceId: z.string().optional(), tool: z.string(), source: z.string() }),
    )
    .describe("The reads that gave cause. One without a trace is a tool's own description."),
});

const inspectionSchema = z.object({
  masked: z.record(z.string(), z.number()).optional().describe("How many values of each type were hidden."),
  exposed: z
    .record(z.string(), z.number())
    .optional()
    .describe("How many values of each type reached the model, since the result could not be replaced."),
  uninspected: z.array(z.string()).optional().describe("The kinds of content that could not be read."),
  planted: z.array(z.string()).optional().describe("The kinds of planted instruction found."),
  blockedBy: z.string().optional().describe("The type of value for which the result was withheld."),
});

const recordSchema = z.object({
  kind: z.string().describe("Such as `call.held`."),
  status: z.enum(traceStatuses).nullable().describe("The call's status after it, if it moved the call on."),
  at: z.iso.datetime(),
  actorId: z.string().nullable().describe("Who did it; null for the agent and the gate."),
  chain: z.string(),
  seq: z.number().int(),
  hash: z.string(),
  ...traceSchema.pick({ entry: true, effect: true, verdict: true, code: true, approvalId: true }).shape,
  triedBy: z.string().optional().describe("The person who tried the call from the console."),
  pin: z.string().optional(),
  policyVersion: z.number().int().optional(),
  rules: z.record(z.string(), z.string()).optional().describe("Each rule's outcome, by its name."),
  shadowRules: z.record(z.string(), z.string()).optional(),
  shadowVerdict: z.string().optional().describe("The verdict with the shadow rules in force, if it differs."),
  observed: z.array(z.string()).optional().describe("The default holds that observe mode did not make."),
  observing: z.literal(true).optional().describe("Its agent was in observe mode."),
  askedInTerminal: z.literal(true).optional().describe("The person at the terminal was asked."),
  followsUnknown: z.literal(true).optional().describe("An identical call had an unknown outcome."),
  reasons: z.array(z.string()).optional().describe("Why it was held."),
  failedRules: z.array(z.string()).optional().describe("The schema keywords that the arguments failed."),
  standingId: z
    .string()
    .optional()
    .describe("The standing approval that let it through, granted by `actorId`."),
  channel: z.string().optional().describe("Where a person cast their vote."),
  via: z.string().optional(),
  steps: z.record(z.string(), z.object({ outcome: z.string(), micros: z.number() })).optional(),
  arguments: payloadSchema.optional(),
  sentArguments: payloadSchema.optional().describe("If the gate changed the arguments."),
  result: payloadSchema.optional(),
  payload: z
    .object({ arguments: excerptSchema.optional(), result: excerptSchema.optional() })
    .optional()
    .describe("Fully masked, whatever the agent was shown. Absent once erased."),
  zone: z.string().optional().describe("Left out when it is `internal`."),
  restored: z.number().int().optional().describe("How many pseudonyms were replaced by their values."),
  flow: flowSchema.optional(),
  inspection: inspectionSchema.optional(),
  model: modelSchema.optional().describe("Set in each record of a call to a model."),
} satisfies Record<Exclude<keyof TraceRecord, symbol>, z.ZodType>);

export const traceDetailSchema = traceSchema.extend({ records: z.array(recordSchema) });

export type TraceView = z.output<typeof traceSchema>;

export interface TraceRecord extends CallDetails {
  kind: CallEvent;
  status: TraceStatus | null;
  at: string;
  actorId: string | null;
  chain: string;
  seq: number;
  hash: string;
  payload?: Payload;
}

export interface TraceDetail extends TraceView {
  records: TraceRecord[];
}
