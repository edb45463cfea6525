import { z } from "zod";
import type { Agent } from "@/lib/db/generated/client";
import { jsonObjectSchema } from "@/lib/json/schema";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { type Contract, faultOfSchema, retriesSchema, USUAL_RETRIES } from "@/lib/models/contracts";
import type { DeclaredContract } from "@/lib/models/declare-contracts";
import { plainName, readContractReference } from "@/lib/models/names";
import { type Provider, type ProviderFields, providerSchema } from "@/lib/models/providers";
import { type Quotable, quotableSchema } from "@/lib/models/quotable";
import { check, checkNamed, type Entry } from "./check";
import type { LoadedConfig } from "./load";
import { type Fault, LOSES_ENTRIES, type Path } from "./mistakes";
import type { Stored } from "./stored";

const providerFields = providerSchema.omit({ name: true });

const contractFields = z.strictObject({
  retries: retriesSchema.default(USUAL_RETRIES),
  schema: jsonObjectSchema,
  earlier: z.array(jsonObjectSchema).default([]),
});

export function readProvider(entry: Entry & { name: string }): ProviderFields | undefined {
  return checkNamed(entry, plainName, providerFields);
}

export async function readContracts(entries: (Entry & { name: string })[]): Promise<DeclaredContract[]> {
  const contracts: DeclaredContract[] = [];
  for (const entry of entries) {
    const contract = checkNamed(entry, plainName, contractFields);
    if (!contract) continue;
    const refuseIfFaulty = async (path: Path, schema: JsonObject) => {
      const fault = await faultOfSchema(schema);
      if (fault) entry.document.refuse([...entry.path, ...path], entry.document.withoutVariables(fault));
    };
    await refuseIfFaulty(["schema"], contract.schema);
    for (const [index, schema] of contract.earlier.entries())
      await refuseIfFaulty(["earlier", index], schema);
    contracts.push(contract);
  }
  return contracts;
}

/** Undefined if the file leaves the lists to the console. */
export function readQuotableSection(section: Entry): Quotable | undefined {
  return section.value === undefined
    ? undefined
    : check(section, quotableSchema, Object.keys(quotableSchema.shape));
}

/** A stored provider as the file would have it, secrets included. */
export function describeProvider({ api, url, key, headers }: Provider) {
  return { api, url, key, headers };
}

export function describeModelAccess({ models, modelContent, contract }: Agent) {
  return {
    models: models.length > 0 ? models : undefined,
    modelContent: modelContent === "records" ? undefined : modelContent,
    contract: contract ?? undefined,
  };
}

export function describeContract({ retries, versions }: Contract) {
  const schemas = versions.map((text) => parseStored<JsonObject>(text));
  return {
    retries: retries === USUAL_RETRIES ? undefined : retries,
    schema: schemas.pop(),
    earlier: schemas.length > 0 ? schemas : undefined,
  };
}

/** Where the file would rewrite a contract's past, leave an agent without its contract, or drop the console's texts. */
export function* modelConflicts(config: LoadedConfig, stored: Stored): Generator<Fault> {
  for (const { name, earlier } of config.contracts) {
    const versions = stored.contracts.get(name)?.versions ?? [];
    for (const [index, schema] of earlier.slice(0, versions.length).entries()) {
      if (stringifyJson(schema) === versions[index]) continue;
      const cause = `differs from version ${index + 1}, which is stored and never changes`;
      yield { path: ["contracts", name, "earlier", index], cause };
    }
  }

  const isDeclared = (section: { name: string }[], name: string) =>
    section.some((each) => each.name === name);
  for (const agent of stored.agents.values()) {
    const { name = "" } = readContractReference(agent.contract ?? "") ?? {};
    const isDropped = stored.contracts.get(name)?.managed && !isDeclared(config.contracts, name);
    if (isDropped && !agent.managed && !isDeclared(config.agents, agent.name)) {
      yield {
        path: ["contracts", name],
        cause: `is gone, but the console binds ${agent.name} to it. Unbind it there`,
      };
    }
  }

  const { quotable } = config;
  if (!quotable || stored.quotable.managed) return;
  for (const list of ["sections", "contacts"] as const) {
    if (stored.quotable.lists[list].every((text) => quotable[list].includes(text))) continue;
    yield { path: ["quotable", list], cause: LOSES_ENTRIES };
  }
}
