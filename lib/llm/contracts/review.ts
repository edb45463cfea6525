import { z } from "zod";
import { scoreOf } from "@/lib/catalog/lint/finding";
import { type FindingView, toFindingView } from "@/lib/catalog/overlay/views";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { ProviderApi } from "@/lib/db/generated/enums";
import { stringifyJson } from "@/lib/json/stringify";
import { lintContract, withFix } from "@/lib/models/contract-lint";
import { readContractSchema } from "@/lib/models/contracts";
import { compileReplySchema } from "@/lib/models/reply-schemas";
import { strictFormOf } from "@/lib/models/structured-output";
import { retryInstruction } from "./ask";
import { checkReply } from "./check";

/** With a fault, there is nothing else. */
export interface ContractReview {
  fault?: string;
  score?: number;
  findings?: FindingView[];
  /** For each API, why its structured output cannot carry the schema, if it cannot. */
  misfits?: { api: ProviderApi; misfit?: string }[];
}

const draft = z.strictObject({ schema: z.string() });

/** Judges a schema, given as JSON text, and stores nothing. */
export async function reviewContract(actor: Actor, input: unknown): Promise<ContractReview> {
  authorize(actor, "see the catalog");
  const text = parseInput(draft, input).schema;
  try {
    const schema = await readContractSchema(text);
    const findings = lintContract(schema);
    return {
      score: findings && scoreOf(findings),
      findings: findings?.map(toFindingView),
      misfits: Object.values(ProviderApi).map((api) => {
        const form = strictFormOf(schema, api);
        return { api, misfit: "misfit" in form ? form.misfit : undefined };
      }),
    };
  } catch (error) {
    if (!isGatehouseError(error)) throw error;
    return { fault: error.message };
  }
}

/** The draft with a finding's fix, or with all the safe ones. */
export async function fixContractDraft(actor: Actor, input: unknown): Promise<string> {
  authorize(actor, "manage models");
  const { schema, finding } = parseInput(draft.extend({ finding: z.string().optional() }), input);
  return stringifyJson(withFix(await readContractSchema(schema), finding), 2);
}

/** What the model would be told after this reply, or null if the reply passes. */
export async function trySampleReply(actor: Actor, input: unknown): Promise<string | null> {
  authorize(actor, "see the catalog");
  const { schema, reply } = parseInput(draft.extend({ reply: z.string() }), input);
  const compiled = await compileReplySchema(await readContractSchema(schema), true);
  if ("reason" in compiled) throw new GatehouseError("INVALID_REQUEST", compiled.reason);
  const checked = checkReply({ contracts: [compiled] }, reply);
  return checked.ok ? null : retryInstruction(checked.issues);
}
