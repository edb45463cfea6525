import { isDeepStrictEqual } from "node:util";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { Channel } from "@/lib/db/generated/client";
import { makeDue } from "@/lib/notifications/queue";
import { openChannel, sealChannel } from "@/lib/notifications/settings";
import type { Change } from "@/lib/records/change";
import type { ChannelFields } from "./channel-fields";

const MOST_CHANNELS = 100;

/** Makes these the channels that the configuration file manages. */
export async function declareChannels(change: Change, declared: ChannelFields[]): Promise<void> {
  const stored = await change.db.channel.findMany();
  const kept = new Map<string, Channel>();
  for (const channel of stored) {
    const entry = declared.find(({ name }) => name === channel.name);
    if (entry?.settings.kind === channel.kind) kept.set(channel.name, channel);
    else if (entry || channel.managed) await deleteChannel(change, channel);
  }

  for (const fields of declared) {
    const channel = kept.get(fields.name);
    if (channel && !channel.managed) {
      await change.db.channel.update({ where: { id: channel.id }, data: { managed: true } });
      change.record({ kind: "channel.taken_over", data: { channelId: channel.id, name: channel.name } });
    }
    await (channel ? alterChannel(change, channel, fields) : insertChannel(change, fields));
  }
}

export async function insertChannel(change: Change, { settings, ...fields }: ChannelFields): Promise<string> {
  const { db, context, actor, now } = change;
  await refuseTakenName(change, fields.name);
  if ((await db.channel.count()) >= MOST_CHANNELS) {
    throw new GatehouseError("CONFLICT", `There can be at most ${MOST_CHANNELS} notification channels.`);
  }

  const id = newId("ntf", now.getTime());
  const { kind } = settings;
  const sealedSettings = sealChannel(context.keys, id, settings);
  await db.channel.create({
    data: { id, kind, ...fields, sealedSettings, managed: actor.via === "file", createdAt: now },
  });
  change.record({ kind: "channel.added", data: { channelId: id, kind, ...fields } });
  return id;
}

/** What already agrees is neither written nor recorded. */
export async function alterChannel(
  change: Change,
  channel: Channel,
  { settings, ...after }: ChannelFields,
): Promise<void> {
  const { db, context, now } = change;
  const { id, name, events, groups } = channel;
  const before = { name, events, groups };
  const sealedSettings = sealChannel(context.keys, id, settings);
  const connectionChanged = !isDeepStrictEqual(
    openChannel(context.keys, { id, sealedSettings }),
    openChannel(context.keys, channel),
  );
  if (!connectionChanged && isDeepStrictEqual(before, after)) return;

  if (after.name !== name) await refuseTakenName(change, after.name);
  await db.channel.update({ where: { id }, data: { ...after, sealedSettings } });
  // The new settings may be what the waiting deliveries lacked.
  if (connectionChanged) await makeDue(db, { channelId: id, failedToo: false }, now);
  change.record({ kind: "channel.updated", data: { channelId: id, name, before, after, connectionChanged } });
}

export async function deleteChannel({ db, record }: Change, { id, name }: Channel): Promise<void> {
  await db.channel.delete({ where: { id } });
  record({ kind: "channel.removed", data: { channelId: id, name } });
}

async function refuseTakenName({ db }: Change, name: string): Promise<void> {
  if (await db.channel.count({ where: { name } })) {
    throw new GatehouseError("CONFLICT", "name: another channel has this name");
  }
}
