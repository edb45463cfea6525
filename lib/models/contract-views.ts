import { diffDefinitions, type FieldDiff } from "@/lib/catalog/definition-diff";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Contract } from "./contracts";
import { agentsBoundTo, type BoundAgent } from "./manage-contracts";

export interface ContractSummary extends Omit<Contract, "versions"> {
  /** The latest. */
  version: number;
  agents: BoundAgent[];
}

export interface ContractView extends ContractSummary {
  /** The version that is open, as indented JSON, and what it changed. */
  shown: { version: number; text: string; changes: FieldDiff[] };
  /** The latest first. */
  history: { version: number; actorId: string; createdAt: Date }[];
}

export async function listContracts(context: Context, actor: Actor): Promise<ContractSummary[]> {
  authorize(actor, "see the catalog");
  const { models } = await context.snapshots.confirmed();
  const boundTo = await agentsBoundTo(context.db);
  return [...models.contracts.values()].map((contract) => summaryOf(contract, boundTo(contract.name)));
}

/** By default, at its latest version. */
export async function getContract(
  context: Context,
  actor: Actor,
  id: string,
  opened?: string,
): Promise<ContractView> {
  authorize(actor, "see the catalog");
  const { models } = await context.snapshots.confirmed();
  const contract = [...models.contracts.values()].find((each) => each.id === id);
  const version = Number(opened ?? contract?.versions.length);
  const [before, text] = [contract?.versions[version - 2], contract?.versions[version - 1]];
  if (!contract || text === undefined) throw notFound("contract");

  const changes = before
    ? diffDefinitions({ schema: parseStored(before) }, { schema: parseStored(text) })
    : [];
  return {
    ...summaryOf(contract, (await agentsBoundTo(context.db))(contract.name)),
    shown: { version, text: stringifyJson(parseStored(text), 2), changes },
    history: await context.db.contractVersion.findMany({
      where: { contractId: id },
      select: { version: true, actorId: true, createdAt: true },
      orderBy: { version: "desc" },
    }),
  };
}

function summaryOf({ versions, ...contract }: Contract, agents: BoundAgent[]): ContractSummary {
  return { ...contract, version: versions.length, agents };
}
