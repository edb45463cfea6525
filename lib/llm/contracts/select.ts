import { GatehouseError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { type Contract, LONGEST_SCHEMA, USUAL_RETRIES } from "@/lib/models/contracts";
import { type Models, modelAccessOf } from "@/lib/models/models";
import { readContractReference } from "@/lib/models/names";
import type { ReplySchema } from "@/lib/models/reply-schemas";

export const CONTRACT_HEADER = "gatehouse-contract";

/** What a request that asks for JSON without a schema gives as `ownSchema`. */
export const JSON_MODE: Json = { type: "object" };

/** All that one call's reply must meet. */
export interface ReplyTerms {
  /** The bound contract first. Each is labelled `name@version`, which a trace may keep. */
  contracts: (ReplySchema & { name: string; label: string })[];
  /** The request's own response schema. */
  own?: ReplySchema;
  /** The provider is asked at most this many more times. */
  retries: number;
}

export interface AskedTerms {
  /** The value of `CONTRACT_HEADER`. */
  header?: string;
  /** The request's response schema, or `JSON_MODE`. */
  ownSchema?: Json;
}

/**
 * Undefined, at once, if the reply is free text. A header's contract applies beside the bound one, so it can only
 * tighten. Rejects with `INVALID_REQUEST` for an unknown contract or a schema that cannot be enforced.
 */
export function replyTermsFor(
  models: Models,
  agentId: string,
  asked: AskedTerms,
): Promise<ReplyTerms> | undefined {
  const { contract: bound } = modelAccessOf(models, agentId);
  if (bound === undefined && asked.header === undefined && asked.ownSchema === undefined) return undefined;
  return gatherTerms(models, [bound, asked.header], asked.ownSchema);
}

async function gatherTerms(
  models: Models,
  references: (string | undefined)[],
  ownSchema: Json | undefined,
): Promise<ReplyTerms> {
  const found = references.flatMap((reference) =>
    reference === undefined ? [] : findVersion(models, reference),
  );
  const contracts: ReplyTerms["contracts"] = [];
  for (const { contract, label, text } of found) {
    if (contracts.some((other) => other.label === label)) continue;
    contracts.push({ ...(await compiled(models, text, true)), name: contract.name, label });
  }

  const own = ownSchema === undefined ? undefined : await compiled(models, stringifyJson(ownSchema), false);
  return { contracts, own, retries: found[0]?.contract.retries ?? USUAL_RETRIES };
}

function findVersion(models: Models, reference: string): { contract: Contract; label: string; text: string } {
  const asked = readContractReference(reference);
  const contract = asked && models.contracts.get(asked.name);
  const version = asked?.version ?? contract?.versions.length ?? 0;
  const text = contract?.versions[version - 1];
  if (!contract || text === undefined) {
    throw invalid(`The ${CONTRACT_HEADER} header must be a contract's name, or name@version. None matches.`);
  }
  return { contract, label: `${contract.name}@${version}`, text };
}

async function compiled(models: Models, text: string, closedKeys: boolean): Promise<ReplySchema> {
  if (text.length > LONGEST_SCHEMA)
    throw invalid(`The response schema is over ${LONGEST_SCHEMA} characters long.`);
  const outcome = await models.replySchemas.compiled(text, closedKeys);
  if ("reason" in outcome) throw invalid(`The response schema cannot be enforced. ${outcome.reason}`);
  return outcome;
}

function invalid(message: string): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", message);
}
