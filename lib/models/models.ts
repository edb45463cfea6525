import { isDeepStrictEqual } from "node:util";
import { Whitelist } from "@/lib/agents/whitelist";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { type Contract, loadContracts } from "./contracts";
import { loadProviders, type Provider } from "./providers";
import { NOTHING_QUOTABLE, type Quotable, readQuotable } from "./quotable";
import { ReplySchemas } from "./reply-schemas";

/** What one agent may do through the proxy. */
export interface ModelAccess {
  /** Covers `provider/model`. */
  whitelist: Whitelist;
  /** What the guards hide: everything in `records`, and only secrets in `code`. */
  content: "records" | "code";
  /** `name` or `name@version` of the contract that every reply must meet. */
  contract?: string;
}

/** The proxy's part of a snapshot. */
export interface Models {
  /** By name, with their keys. */
  providers: Map<string, Provider>;
  /** By name. */
  contracts: Map<string, Contract>;
  /** The same object for as long as the lists stay the same, so what is derived from it can be kept by it. */
  quotable: Quotable;
  /** By agent id. Read it with `modelAccessOf`. */
  access: Map<string, ModelAccess>;
  /** Passed on from one snapshot to the next. */
  replySchemas: ReplySchemas;
}

const NO_ACCESS: ModelAccess = { whitelist: new Whitelist([]), content: "records" };

export function modelAccessOf({ access }: Models, agentId: string): ModelAccess {
  return access.get(agentId) ?? NO_ACCESS;
}

export function noModels(): Models {
  return {
    providers: new Map(),
    contracts: new Map(),
    quotable: NOTHING_QUOTABLE,
    access: new Map(),
    replySchemas: new ReplySchemas(),
  };
}

export async function loadModels(db: Transaction, keys: Keys, previous = noModels()): Promise<Models> {
  const providers = await loadProviders(db, keys);
  const contracts = await loadContracts(db, previous.contracts.values());
  const { lists } = await readQuotable(db, keys);
  const agents = await db.agent.findMany({
    where: { models: { isEmpty: false } },
    select: { id: true, models: true, modelContent: true, contract: true },
  });

  const access = new Map<string, ModelAccess>();
  for (const { id, models, modelContent, contract } of agents) {
    const content = modelContent === "code" ? "code" : "records";
    access.set(id, { whitelist: new Whitelist(models), content, contract: contract ?? undefined });
  }
  return {
    providers: new Map(providers.map((provider) => [provider.name, provider])),
    contracts: new Map(contracts.map((contract) => [contract.name, contract])),
    quotable: isDeepStrictEqual(lists, previous.quotable) ? previous.quotable : lists,
    access,
    replySchemas: previous.replySchemas,
  };
}
