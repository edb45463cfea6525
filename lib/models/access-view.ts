import { getAgent } from "@/lib/agents/agent-views";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import type { Content } from "@/lib/db/generated/enums";
import { reachesProvider } from "./names";
import type { Provider } from "./providers";

export interface ModelAccessView {
  models: string[];
  modelContent: Content;
  contract: string | null;
  /** Those that it may call. */
  providers: Pick<Provider, "name" | "api">[];
  /** For those who may change it. */
  choices?: { patterns: string[]; contracts: string[] };
}

/** For whoever may see the agent. */
export async function getModelAccess(
  context: Context,
  actor: Actor,
  agentId: string,
): Promise<ModelAccessView> {
  const { id } = await getAgent(context, actor, agentId);
  const access = await context.db.agent.findUniqueOrThrow({
    where: { id },
    select: { models: true, modelContent: true, contract: true },
  });
  const { models } = await context.snapshots.confirmed();
  const providers = [...models.providers.values()].map(({ name, api }) => ({ name, api }));
  const choices = {
    patterns: providers.map(({ name }) => `${name}/*`),
    contracts: [...models.contracts.values()].flatMap(({ name, versions }) => [
      name,
      ...versions.map((_, index) => `${name}@${index + 1}`).reverse(),
    ]),
  };
  return {
    ...access,
    providers: providers.filter(({ name }) =>
      access.models.some((pattern) => reachesProvider(pattern, name)),
    ),
    choices: may(actor, "manage agents") ? choices : undefined,
  };
}
