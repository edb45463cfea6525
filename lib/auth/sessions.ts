import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import { rowId } from "./user-fields";

export const SESSION_LIFETIME = 7 * DAY;

/** A signed-in person, as the database knows them at this request. */
export interface Viewer {
  actor: Actor;
  sessionId: string;
  name: string;
  email: string;
}

export interface SessionView {
  id: string;
  device: string;
  createdAt: Date;
  expiresAt: Date;
}

export async function findViewer(context: Context, sessionId: string): Promise<Viewer | undefined> {
  const user = await context.db.user.findFirst({
    where: {
      disabledAt: null,
      sessions: { some: { id: sessionId, expiresAt: { gt: new Date(context.clock.now()) } } },
    },
    select: { id: true, role: true, name: true, email: true },
  });
  if (!user) return undefined;
  return {
    actor: { id: user.id, role: user.role, via: "console" },
    sessionId,
    name: user.name,
    email: user.email,
  };
}

/** A reset or a disabling that came after the request was let in has ended its session, and must not be undone. */
export async function requireSession(change: Change, sessionId: string): Promise<void> {
  if (!(await change.db.session.findUnique({ where: { id: sessionId } }))) {
    throw new GatehouseError("UNAUTHENTICATED", "Your session has ended. Sign in again.");
  }
}

export async function listSessions(context: Context, actor: Actor, userId: string): Promise<SessionView[]> {
  if (userId !== actor.id) authorize(actor, "see users");
  return context.db.session.findMany({
    where: { userId, expiresAt: { gt: new Date(context.clock.now()) } },
    select: { id: true, device: true, createdAt: true, expiresAt: true },
    orderBy: { id: "desc" },
  });
}

/** People end their own sessions. An admin ends anyone's. */
export async function endSession(change: Change, input: unknown): Promise<void> {
  const { id } = parseInput(z.strictObject({ id: rowId }), input);
  const owner = may(change.actor, "manage users") ? {} : { userId: change.actor.id };
  const session = await change.db.session.findFirst({ where: { id, ...owner } });
  if (!session) throw notFound("session");

  await change.db.session.delete({ where: { id } });
  change.record({ kind: "session.ended", data: { userId: session.userId, sessionId: id } });
}

export async function signOutEverywhere(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage users");
  const { id } = parseInput(z.strictObject({ id: rowId }), input);
  if (!(await change.db.user.findUnique({ where: { id } }))) throw notFound("user");
  await endSessionsOf(change, id);
}

/** For changes that have already been authorised. */
export async function endSessionsOf(change: Change, userId: string, keptSessionId?: string): Promise<void> {
  const sessions = await change.db.session.findMany({ where: { userId, id: { not: keptSessionId } } });
  await change.db.session.deleteMany({ where: { id: { in: sessions.map(({ id }) => id) } } });
  for (const session of sessions) {
    if (session.expiresAt > change.now) {
      change.record({ kind: "session.ended", data: { userId, sessionId: session.id } });
    }
  }
}
