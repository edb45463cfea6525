import { isDeepStrictEqual } from "node:util";
import type { Keys } from "@/lib/crypto/keys";
import type { Channel } from "@/lib/db/generated/client";
import { USUAL_EVENTS } from "@/lib/notifications/events";
import { channelSettingsSchema, openChannel } from "@/lib/notifications/settings";
import { type ChannelFields, channelInterests, channelName } from "@/lib/outreach/channel-fields";
import { check, type Entry } from "./check";
import { isMapping } from "./document";

const KEYS = [channelInterests, ...channelSettingsSchema.options].flatMap(({ shape }) => Object.keys(shape));

/** One entry under `notifications`. */
export function readChannel(entry: Entry & { name: string }): ChannelFields | undefined {
  const name = check({ ...entry, value: entry.name }, channelName);
  const interests = check(entry, channelInterests);
  const fields = entry.value ?? {};
  if (!isMapping(fields)) return undefined;

  const { events: _events, groups: _groups, ...own } = fields;
  const settings = check({ ...entry, value: own }, channelSettingsSchema, KEYS);
  return name && interests && settings ? { name, ...interests, settings } : undefined;
}

/** A stored channel as the file would have it, secrets included. */
export function describeChannel(channel: Channel, keys: Keys) {
  const { events, groups } = channel;
  return {
    ...openChannel(keys, channel),
    events: isDeepStrictEqual(events, USUAL_EVENTS) ? undefined : events,
    groups: groups.length > 0 ? groups : undefined,
  };
}
