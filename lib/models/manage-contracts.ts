import { z } from "zod";
import { byId } from "@/lib/agents/fields";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Transaction } from "@/lib/db/client";
import { jsonObjectSchema } from "@/lib/json/schema";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { type Contract, readContractSchema, retriesSchema, USUAL_RETRIES } from "./contracts";
import { plainName, readContractReference } from "./names";

const MOST_CONTRACTS = 500;
const MOST_VERSIONS = 200;

const contractInput = z.strictObject({
  name: plainName,
  schema: z.union([z.string(), jsonObjectSchema]),
  retries: retriesSchema.default(USUAL_RETRIES),
  /** The version that the editor opened, or 0 for a new contract. The save is refused if that is not the latest. */
  basedOn: z.number().int().min(0).optional(),
});

/** Creates a contract, or gives it a new version if the schema differs from its latest. */
export async function saveContract(change: Change, input: unknown): Promise<{ id: string; version: number }> {
  const { db, actor } = change;
  authorize(actor, "manage models");
  const { name, retries, basedOn, schema: given } = parseInput(contractInput, input);
  const schema = await readContractSchema(given);

  const stored = await db.contract.findUnique({
    where: { name },
    include: { versions: { orderBy: { version: "desc" }, take: 1 } },
  });
  const [latest] = stored?.versions ?? [];
  const version = latest?.version ?? 0;
  if (basedOn !== undefined && basedOn !== version) {
    const cause = basedOn === 0 ? "already exists" : "was changed by someone else meanwhile";
    throw new GatehouseError("CONFLICT", `The contract ${name} ${cause}.`);
  }
  refuseIfManaged(actor, stored?.managed === true, `The contract ${name}`);

  const id = stored?.id ?? (await createContract(change, name, retries));
  if (stored) await setRetries(change, stored, retries);
  if (latest?.schema === stringifyJson(schema)) return { id, version };
  await addVersion(change, { id, name }, version + 1, schema);
  return { id, version: version + 1 };
}

/** Refused while an agent is bound to it, whose replies would otherwise go unchecked. */
export async function removeContract(change: Change, input: unknown): Promise<void> {
  const { db, actor } = change;
  authorize(actor, "manage models");
  const contract = await db.contract.findUnique({ where: parseInput(byId, input) });
  if (!contract) throw notFound("contract");
  const { id, name } = contract;
  refuseIfManaged(actor, contract.managed, `The contract ${name}`);

  const [agent] = (await agentsBoundTo(db))(name);
  if (agent) {
    throw new GatehouseError(
      "CONFLICT",
      `The agent ${agent.name} is bound to the contract ${name}. Unbind it first.`,
    );
  }
  await db.contract.delete({ where: { id } });
  change.record({ kind: "contract.removed", data: { contractId: id, name } });
}

export interface BoundAgent {
  id: string;
  name: string;
}

/** Makes a function that lists the agents which are bound to any version of a contract. */
export async function agentsBoundTo(db: Transaction): Promise<(contractName: string) => BoundAgent[]> {
  const agents = await db.agent.findMany({ where: { contract: { not: null } }, orderBy: { name: "asc" } });
  return (contractName) =>
    agents
      .filter(({ contract }) => readContractReference(contract ?? "")?.name === contractName)
      .map(({ id, name }) => ({ id, name }));
}

export async function createContract(
  { db, actor, now }: Change,
  name: string,
  retries: number,
): Promise<string> {
  if ((await db.contract.count()) >= MOST_CONTRACTS) {
    throw new GatehouseError("CONFLICT", `There can be at most ${MOST_CONTRACTS} contracts.`);
  }
  const id = newId("ctr", now.getTime());
  await db.contract.create({ data: { id, name, retries, managed: actor.via === "file", createdAt: now } });
  return id;
}

export async function setRetries(
  change: Change,
  contract: Omit<Contract, "versions">,
  retries: number,
): Promise<void> {
  const changed = changedFields(contract, { retries });
  if (!changed) return;
  const { id, name } = contract;
  await change.db.contract.update({ where: { id }, data: { retries } });
  change.record({ kind: "contract.updated", data: { contractId: id, name, ...changed } });
}

export async function addVersion(
  { db, actor, now, record }: Change,
  { id, name }: { id: string; name: string },
  version: number,
  schema: JsonObject,
): Promise<void> {
  if (version > MOST_VERSIONS) {
    throw new GatehouseError(
      "CONFLICT",
      `The contract ${name} has ${MOST_VERSIONS} versions, and can have no more.`,
    );
  }
  await db.contractVersion.create({
    data: { contractId: id, version, schema: stringifyJson(schema), actorId: actor.id, createdAt: now },
  });
  record({ kind: "contract.saved", data: { contractId: id, name, version } });
}
