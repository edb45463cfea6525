import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import type { Models } from "./models";
import { reachesProvider } from "./names";
import type { Provider } from "./providers";

/** It holds no secret, and of the URL, whose path may be one, only the origin. */
export interface ProviderView extends Pick<Provider, "id" | "name" | "api" | "managed"> {
  origin: string;
  hasKey: boolean;
  headerNames: string[];
  /** Those that may call at least one of its models, each with its patterns for them. */
  agents: { id: string; name: string; models: string[] }[];
}

export function findProvider({ providers }: Models, id: string): Provider {
  const provider = [...providers.values()].find((each) => each.id === id);
  if (!provider) throw notFound("provider");
  return provider;
}

export async function listProviders(context: Context, actor: Actor): Promise<ProviderView[]> {
  authorize(actor, "see the catalog");
  const { models } = await context.snapshots.confirmed();
  return viewsOf(context, [...models.providers.values()]);
}

export async function getProvider(context: Context, actor: Actor, id: string): Promise<ProviderView> {
  authorize(actor, "see the catalog");
  const { models } = await context.snapshots.confirmed();
  const [view] = await viewsOf(context, [findProvider(models, id)]);
  return view as ProviderView;
}

async function viewsOf({ db }: Context, providers: Provider[]): Promise<ProviderView[]> {
  const agents = await db.agent.findMany({
    where: { models: { isEmpty: false } },
    select: { id: true, name: true, models: true },
    orderBy: { name: "asc" },
  });
  return providers.map(({ id, name, api, managed, url, key, headers = {} }) => ({
    id,
    name,
    api,
    managed,
    origin: new URL(url).origin,
    hasKey: key !== undefined,
    headerNames: Object.keys(headers),
    agents: agents
      .map((agent) => ({
        ...agent,
        models: agent.models.filter((pattern) => reachesProvider(pattern, name)),
      }))
      .filter(({ models }) => models.length > 0),
  }));
}
