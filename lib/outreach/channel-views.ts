import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Channel, Delivery } from "@/lib/db/generated/client";
import { type ChannelKind, DeliveryStatus } from "@/lib/db/generated/enums";
import type { EventType, QueuedEvent } from "@/lib/notifications/events";
import {
  type ChannelSettings,
  type EmailSettings,
  openChannel,
  SHOWN_SETTINGS,
  type SlackSettings,
} from "@/lib/notifications/settings";
import { findChannel } from "./manage-channels";
import { pathOf } from "./paths";

export interface ChannelView {
  id: string;
  name: string;
  kind: ChannelKind;
  events: EventType[];
  groups: string[];
  managed: boolean;
  /** Where it sends, as far as that is no secret. */
  destination: string;
  /** The settings that are no secret. */
  shown: Partial<Pick<SlackSettings, "channel" | "users"> & Omit<EmailSettings, "kind" | "password">>;
  /** The names of those that are. */
  hidden: string[];
}

export interface DeliveryView {
  id: string;
  type: QueuedEvent["type"];
  /** The console's page for what it is about. */
  path: string | undefined;
  state: DeliveryStatus | "sending" | "retrying";
  attempts: number;
  problem: string | null;
  createdAt: Date;
  dueAt: Date;
}

const deliveryQuery = pageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, "must be the `next` of an earlier page")
    .optional(),
  status: z.enum(DeliveryStatus).optional(),
});

/** Each with the latest of its deliveries that has been tried. */
export async function listChannels(
  context: Context,
  actor: Actor,
): Promise<(ChannelView & { latest?: DeliveryView })[]> {
  authorize(actor, "manage notifications");
  const views = [];
  for (const channel of await context.db.channel.findMany({ orderBy: { name: "asc" } })) {
    const latest = await context.db.delivery.findFirst({
      where: { channelId: channel.id, attempts: { gt: 0 } },
      orderBy: { position: "desc" },
    });
    views.push({ ...toChannelView(context, channel), latest: latest ? toDeliveryView(latest) : undefined });
  }
  return views;
}

export async function getChannel(context: Context, actor: Actor, id: string): Promise<ChannelView> {
  return toChannelView(context, await findChannel(context.db, actor, id));
}

export async function listDeliveries(
  { db }: Context,
  actor: Actor,
  channelId: string,
  query: unknown,
): Promise<Page<DeliveryView>> {
  await findChannel(db, actor, channelId);
  const { status, cursor, limit } = parseInput(deliveryQuery, query);
  const rows = await db.delivery.findMany({
    where: { channelId, status, position: { lt: cursor ? BigInt(cursor) : undefined } },
    orderBy: { position: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: (row) => String(row.position), item: toDeliveryView });
}

function toChannelView({ keys }: Context, channel: Channel): ChannelView {
  const { id, name, kind, events, groups, managed } = channel;
  const settings = openChannel(keys, channel);
  return {
    id,
    name,
    kind,
    groups,
    managed,
    events: events as EventType[],
    destination: describeDestination(settings),
    shown: Object.fromEntries(Object.entries(settings).filter(([key]) => SHOWN_SETTINGS.includes(key))),
    hidden: Object.keys(settings).filter((key) => !SHOWN_SETTINGS.includes(key)),
  };
}

function describeDestination(settings: ChannelSettings): string {
  if (settings.kind === "slack") return settings.channel;
  if (settings.kind === "webhook") return new URL(settings.url).host;
  return settings.to?.join(", ") ?? "Those who may decide";
}

function toDeliveryView({
  id,
  status,
  attempts,
  processId,
  problem,
  createdAt,
  dueAt,
  ...row
}: Delivery): DeliveryView {
  const event = row.event as QueuedEvent;
  const waiting = processId ? "sending" : attempts > 0 ? "retrying" : "queued";
  return {
    id,
    attempts,
    problem,
    createdAt,
    dueAt,
    type: event.type,
    path: event.type === "test" ? undefined : pathOf(event),
    state: status === "queued" ? waiting : status,
  };
}
