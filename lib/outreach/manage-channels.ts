import { randomBytes } from "node:crypto";
import { z } from "zod";
import { rowId } from "@/lib/auth/user-fields";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Transaction } from "@/lib/db/client";
import { queueTest } from "@/lib/notifications/notify";
import { makeDue } from "@/lib/notifications/queue";
import { type ChannelSettings, channelSettingsSchema, openChannel } from "@/lib/notifications/settings";
import { SLACK_API } from "@/lib/notifications/slack/api";
import { connectionOf } from "@/lib/notifications/smtp";
import type { Change } from "@/lib/records/change";
import { channelInterests, channelName } from "./channel-fields";
import { alterChannel, deleteChannel, insertChannel } from "./store-channels";

const channelInput = channelInterests.extend({
  name: channelName,
  settings: z.record(z.string(), z.unknown()),
});
const oneChannel = z.object({ id: rowId });

/** A webhook that is given no secret gets one, which is returned this once. */
export async function addChannel(change: Change, input: unknown): Promise<{ id: string; secret?: string }> {
  authorize(change.actor, "manage notifications");
  const { settings, ...fields } = parseInput(channelInput, input);
  const needsSecret = settings.kind === "webhook" && settings.secret === undefined;
  const secret = needsSecret ? `whsec_${randomBytes(32).toString("base64")}` : undefined;
  const parsed = parseInput(channelSettingsSchema, secret ? { ...settings, secret } : settings);
  return { id: await insertChannel(change, { ...fields, settings: parsed }), secret };
}

/** In `settings`, null stands for a stored value, which the browser never had. */
export async function updateChannel(change: Change, input: unknown): Promise<void> {
  const channel = await editableChannel(change, input);
  const { settings: edit, ...fields } = parseInput(channelInput, input);
  const stored = openChannel(change.context.keys, channel);
  const completed = Object.entries(edit).map(([key, value]) => [
    key,
    value === null ? Reflect.get(stored, key) : value,
  ]);
  const settings = parseInput(channelSettingsSchema, {
    ...Object.fromEntries(completed),
    kind: channel.kind,
  });

  const kept = ["token", "password"].find((key) => edit[key] === null && Reflect.get(stored, key));
  if (kept && destinationOf(settings) !== destinationOf(stored)) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      `${kept}: enter it anew, since it would now be sent elsewhere or in another way`,
    );
  }
  await alterChannel(change, channel, { ...fields, settings });
}

export async function removeChannel(change: Change, input: unknown): Promise<void> {
  await deleteChannel(change, await editableChannel(change, input));
}

export async function sendTest({ db, clock }: Context, actor: Actor, input: unknown): Promise<void> {
  const { id } = await findChannel(db, actor, parseInput(oneChannel, input).id);
  await queueTest(db, id, actor.id, new Date(clock.now()));
}

/** Tries one delivery again now, or all of the channel's that have failed or are waiting. */
export async function retryDeliveries({ db, clock }: Context, actor: Actor, input: unknown): Promise<void> {
  const { id, deliveryId } = parseInput(oneChannel.extend({ deliveryId: rowId.optional() }), input);
  await findChannel(db, actor, id);
  const count = await makeDue(db, { channelId: id, id: deliveryId, failedToo: true }, new Date(clock.now()));
  if (count === 0)
    throw new GatehouseError("CONFLICT", "There is nothing to retry: it is being sent, or has been.");
}

export async function findChannel(db: Transaction, actor: Actor, id: string) {
  authorize(actor, "manage notifications");
  const channel = isId("ntf", id) && (await db.channel.findUnique({ where: { id } }));
  if (!channel) throw notFound("channel");
  return channel;
}

async function editableChannel({ db, actor }: Change, input: unknown) {
  const channel = await findChannel(db, actor, parseInput(oneChannel, input).id);
  refuseIfManaged(actor, channel.managed, `The channel ${channel.name}`);
  return channel;
}

/** All that decides who can read a channel's credential. A webhook's secret is never sent. */
function destinationOf(settings: ChannelSettings): string | undefined {
  if (settings.kind === "slack") return settings.apiUrl ?? SLACK_API;
  return settings.kind === "email" ? JSON.stringify(connectionOf(settings)) : undefined;
}
