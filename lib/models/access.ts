import { z } from "zod";
import { findAgent } from "@/lib/agents/manage-agents";
import { modelPatternSchema } from "@/lib/agents/whitelist";
import { rowId } from "@/lib/auth/user-fields";
import { authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { contractReferenceSchema, providerOf, readContractReference } from "./names";

export const MODEL_CONTENTS = ["records", "code"] as const;

/** What an agent may do through the proxy. What is left out stays as it is. */
export const modelAccessSchema = z.strictObject({
  models: z
    .array(modelPatternSchema)
    .max(1000)
    .transform((patterns) => [...new Set(patterns)].sort())
    .optional(),
  modelContent: z.enum(MODEL_CONTENTS).optional(),
  contract: contractReferenceSchema.nullable().optional(),
});

export type ModelAccessFields = z.output<typeof modelAccessSchema>;

export async function setModelAccess(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { id, ...fields } = parseInput(modelAccessSchema.extend({ id: rowId }), input);
  const agent = await findAgent(change, id);
  const changed = changedFields(agent, fields);
  if (!changed) return;

  refuseIfManaged(change.actor, agent.managed, `The agent ${agent.name}`);
  const { models = [], contract } = changed.after;
  await refuseUnknownProviders(change, models);
  if (contract) await refuseUnknownContract(change, contract);

  await change.db.agent.update({ where: { id }, data: fields });
  change.record({ kind: "agent.updated", agentId: id, data: changed });
}

/** The configuration file changes its own agents, so from the console one of them is in the way. */
export async function withdrawModelsOf(change: Change, provider: string): Promise<void> {
  for (const agent of await change.db.agent.findMany({ where: { models: { isEmpty: false } } })) {
    const models = agent.models.filter((pattern) => providerOf(pattern) !== provider);
    if (models.length === agent.models.length) continue;
    refuseIfManaged(change.actor, agent.managed, `The agent ${agent.name}, which uses ${provider},`);
    await change.db.agent.update({ where: { id: agent.id }, data: { models } });
    change.record({
      kind: "agent.updated",
      agentId: agent.id,
      data: { ...changedFields(agent, { models }) },
    });
  }
}

async function refuseUnknownProviders({ db }: Change, patterns: string[]): Promise<void> {
  const known = new Set((await db.provider.findMany({ select: { name: true } })).map(({ name }) => name));
  const unknown = patterns.map(providerOf).find((name) => name !== undefined && !known.has(name));
  if (unknown) throw new GatehouseError("INVALID_REQUEST", `models: there is no provider named ${unknown}`);
}

async function refuseUnknownContract({ db }: Change, reference: string): Promise<void> {
  const { name, version } = readContractReference(reference) ?? {};
  if (!(await db.contractVersion.count({ where: { contract: { name }, version } }))) {
    throw new GatehouseError("INVALID_REQUEST", `contract: there is no contract ${reference}`);
  }
}
