import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Content } from "@/lib/db/generated/enums";
import { type ExplainedFinding, explainSample } from "../explain";

const LONGEST_SAMPLE = 100_000;
const MOST_FINDINGS_SHOWN = 200;

/** A name that is left empty matches only the choices that do not ask for one. */
const sampleSchema = z.strictObject({
  sample: z.string().max(LONGEST_SAMPLE, "must be at most 100,000 characters"),
  source: z.string().default(""),
  tool: z.string().default(""),
  agent: z.string().default(""),
});

export interface SampleOutcome {
  content: Content;
  /** Undefined if the result would be blocked. */
  masked?: string;
  findings: (ExplainedFinding & { value: string })[];
  findingCount: number;
}

/** Masks a text as a result would be under the saved settings. Nothing of it is stored or logged. */
export async function trySample(
  { db, snapshots }: Context,
  actor: Actor,
  input: unknown,
): Promise<SampleOutcome> {
  authorize(actor, "manage the policy");
  const { sample, ...names } = parseInput(sampleSchema, input);
  const { masking, toolsByName } = await snapshots.confirmed();

  const tool = toolsByName.tool.get(names.tool);
  const source = await db.source.findFirst({ where: { name: names.source }, select: { content: true } });
  if (names.tool && !tool) throw notFound("tool");
  if (names.source && !source) throw notFound("source");
  const content = tool?.content ?? source?.content ?? "records";

  const { masked, findings, blockedBy } = explainSample(sample, {
    content,
    profile: masking.profileFor(names),
  });
  return {
    content,
    masked: blockedBy ? undefined : masked,
    findings: findings
      .slice(0, MOST_FINDINGS_SHOWN)
      .map((found) => ({ ...found, value: sample.slice(found.start, found.end) })),
    findingCount: findings.length,
  };
}
