import { z } from "zod";
import { groupNames } from "@/lib/auth/user-fields";
import { EVENT_TYPES, USUAL_EVENTS } from "@/lib/notifications/events";
import type { ChannelSettings } from "@/lib/notifications/settings";

export const channelName = z
  .string()
  .trim()
  .regex(/^[A-Za-z\d][\w-]{0,39}$/, "must be up to 40 letters, digits, hyphens or underscores");

/** What a channel hears of, whatever its kind. */
export const channelInterests = z.object({
  events: z
    .array(z.enum(EVENT_TYPES))
    .min(1, "must name at least one event")
    .transform((events) => EVENT_TYPES.filter((type) => events.includes(type)))
    .default(USUAL_EVENTS),
  groups: groupNames.default([]),
});

export interface ChannelFields extends z.output<typeof channelInterests> {
  name: string;
  settings: ChannelSettings;
}
