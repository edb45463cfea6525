import { expect, onTestFinished } from "vitest";
import { newId } from "@/lib/core/ids";
import { notify } from "@/lib/notifications/notify";
import { addChannel } from "@/lib/outreach/manage-channels";
import type { TestGate } from "./gate";
import { eventually } from "./scene";

/** Adds a channel that sends to this receiver, which stops when the test ends. Returns the receiver with the channel's id. */
export async function channelTo(gate: TestGate, starting, { name = "main", settings = {}, ...fields } = {}) {
  const receiver = await starting;
  onTestFinished(receiver.stop);
  const input = { name, ...fields, settings: { ...receiver.settings, ...settings } };
  return { ...receiver, ...(await gate.change((change) => addChannel(change, input))) };
}

export function raiseAlert({ context }: TestGate, words = {}) {
  const alert = {
    type: "alert",
    title: "Many denials",
    sentence: "They have tripled.",
    path: "/traces",
    ...words,
  };
  return notify(context.db, alert, context.clock.now());
}

export const deliveriesOf = ({ context }: TestGate) =>
  context.db.delivery.findMany({ orderBy: { position: "asc" } });

/** Waits until the deliveries, oldest first, look like these and none is being attempted. */
export function expectDeliveries(gate: TestGate, ...expected: object[]) {
  const resting = expected.map((fields) => ({ processId: null, ...fields }));
  return eventually(async () => expect(await deliveriesOf(gate)).toMatchObject(resting));
}

/** A user who has accepted their invitation, without the cost of hashing a password. */
export async function addPerson(
  { context }: TestGate,
  name: string,
  role = "approver",
  groups: string[] = [],
) {
  const id = newId("usr", Date.now());
  const email = `${name.toLowerCase()}@example.com`;
  await context.db.user.create({
    data: { id, email, name, role, groups, passwordHash: "unused", createdAt: new Date() },
  });
  return { id, email, actor: { id, role, via: "console" } };
}
