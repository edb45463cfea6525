import { isDeepStrictEqual } from "node:util";
import { byId } from "@/lib/agents/fields";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Change } from "@/lib/records/change";
import { withdrawModelsOf } from "./access";
import { editedProvider, providerEdit } from "./provider-edit";
import {
  loadProviders,
  openProvider,
  type Provider,
  type ProviderFields,
  providerSchema,
  sealConnection,
} from "./providers";

const MOST_PROVIDERS = 200;

export async function addProvider(change: Change, input: unknown): Promise<{ id: string }> {
  authorize(change.actor, "manage models");
  const { db, context, actor, now } = change;
  const { name, api, ...connection } = parseInput(providerSchema, input);
  if (await db.provider.count({ where: { name } })) {
    throw new GatehouseError("CONFLICT", `A provider named ${name} already exists.`);
  }
  if ((await db.provider.count()) >= MOST_PROVIDERS) {
    throw new GatehouseError("CONFLICT", `There can be at most ${MOST_PROVIDERS} providers.`);
  }

  const id = newId("prv", now.getTime());
  const sealedSettings = sealConnection(context.keys, id, connection);
  await db.provider.create({
    data: { id, name, api, sealedSettings, managed: actor.via === "file", createdAt: now },
  });
  change.record({ kind: "provider.added", data: { providerId: id, name, api } });
  return { id };
}

/** Its name is in applications' base URLs, and stays. */
export async function updateProvider(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage models");
  const { id, ...edit } = parseInput(providerEdit, input);
  const provider = await editableProvider(change, id);
  await alterProvider(change, provider, editedProvider(provider, edit));
}

/** Agents lose its models, so that a later provider of the same name starts with no callers. */
export async function removeProvider(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage models");
  const { id, name } = await editableProvider(change, parseInput(byId, input).id);
  await withdrawModelsOf(change, name);
  await change.db.provider.delete({ where: { id } });
  change.record({ kind: "provider.removed", data: { providerId: id, name } });
}

/** Makes these the providers that the configuration file manages. */
export async function declareProviders(change: Change, declared: ProviderFields[]): Promise<void> {
  const { db, context } = change;
  const stored = await loadProviders(db, context.keys);
  for (const { id, name, managed } of stored) {
    if (managed && !declared.some((fields) => fields.name === name)) await removeProvider(change, { id });
  }

  for (const fields of declared) {
    const provider = stored.find(({ name }) => name === fields.name);
    if (provider && !provider.managed) {
      await db.provider.update({ where: { id: provider.id }, data: { managed: true } });
      change.record({ kind: "provider.taken_over", data: { providerId: provider.id, name: provider.name } });
    }
    await (provider ? alterProvider(change, provider, fields) : addProvider(change, fields));
  }
}

/** What already agrees is neither written nor recorded. */
async function alterProvider(change: Change, provider: Provider, fields: ProviderFields): Promise<void> {
  const { id, name } = provider;
  const { api } = fields;
  const connectionOf = ({ url, key, headers = {} }: ProviderFields) => [url, key, { ...headers }];
  const connectionChanged = !isDeepStrictEqual(connectionOf(provider), connectionOf(fields));
  if (!connectionChanged && api === provider.api) return;

  const sealedSettings = sealConnection(change.context.keys, id, fields);
  await change.db.provider.update({ where: { id }, data: { api, sealedSettings } });
  change.record({
    kind: "provider.updated",
    data: { providerId: id, name, before: { api: provider.api }, after: { api }, connectionChanged },
  });
}

async function editableProvider({ db, context, actor }: Change, id: string): Promise<Provider> {
  const row = await db.provider.findUnique({ where: { id } });
  if (!row) throw notFound("provider");
  refuseIfManaged(actor, row.managed, `The provider ${row.name}`);
  return openProvider(context.keys, row);
}
