import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Transaction } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { rowId } from "./user-fields";

export interface ConnectionView {
  id: string;
  clientName: string;
  destination: string;
  refreshedAt: Date | null;
  expiresAt: Date;
}

export type EndCause = "ended" | "access ended" | "revoked by the client" | "token reused" | "too many";

/** By id. Ending a connection deletes it, and so does disabling its person. */
export type Connections = Map<string, { agentId: string; expiresAt: number }>;

export async function loadConnections(db: Transaction, now: number): Promise<Connections> {
  const rows = await db.connection.findMany({
    where: { expiresAt: { gt: new Date(now) } },
    select: { id: true, agentId: true, expiresAt: true },
  });
  return new Map(rows.map(({ id, agentId, expiresAt }) => [id, { agentId, expiresAt: expiresAt.getTime() }]));
}

/** The MCP clients that act as this person's agent. One that never collected its tokens is left out. */
export async function listConnections(
  context: Context,
  actor: Actor,
  userId: string,
): Promise<ConnectionView[]> {
  if (userId !== actor.id) authorize(actor, "see users");
  return context.db.connection.findMany({
    where: {
      agent: { ownerId: userId },
      generation: { gt: 0 },
      expiresAt: { gt: new Date(context.clock.now()) },
    },
    select: { id: true, clientName: true, destination: true, refreshedAt: true, expiresAt: true },
    orderBy: { id: "desc" },
  });
}

/** People end their own connections. An admin ends anyone's. */
export async function endConnection(change: Change, input: unknown): Promise<void> {
  const { id } = parseInput(z.strictObject({ id: rowId }), input);
  const owner = may(change.actor, "manage users") ? {} : { agent: { ownerId: change.actor.id } };
  if ((await endConnections(change, { id, ...owner }, "ended")) === 0) throw notFound("connection");
}

/** For changes that have already been authorised. Returns how many there were. */
export async function endConnections(change: Change, where: Prisma.ConnectionWhereInput, cause: EndCause) {
  const connections = await change.db.connection.findMany({ where });
  await change.db.connection.deleteMany({ where: { id: { in: connections.map(({ id }) => id) } } });
  for (const { id, agentId } of connections) {
    change.record({ kind: "agent.disconnected", agentId, data: { connectionId: id, cause } });
  }
  return connections.length;
}
