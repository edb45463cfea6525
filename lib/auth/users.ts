import { z } from "zod";
import type { Context } from "@/lib/context";
import {
  type Actor,
  adminTokenActor,
  authorize,
  commandLineActor,
  configFileActor,
  type Role,
  systemActor,
} from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Prisma, User } from "@/lib/db/generated/client";
import { roleName } from "./user-fields";

/** `pending` is someone with no way in yet: they were invited or reset, and have not used the link yet. */
export const userStatuses = ["active", "pending", "disabled"] as const;
export type UserStatus = (typeof userStatuses)[number];

export interface UserView {
  id: string;
  email: string;
  name: string;
  role: Role;
  groups: string[];
  status: UserStatus;
  teamId: string | null;
  hasPassword: boolean;
  /** The identity provider sets their name, role, groups and team. */
  isLinked: boolean;
  createdAt: Date;
}

const userQuery = pageQuery.extend({
  search: z
    .string()
    .max(200)
    .regex(/^\P{Cc}*$/u, "must not contain control characters")
    .optional(),
  role: roleName.optional(),
  status: z.enum(userStatuses).optional(),
});

export const withStatus: Record<UserStatus, Prisma.UserWhereInput> = {
  active: { disabledAt: null, NOT: { passwordHash: null, issuer: null } },
  pending: { disabledAt: null, passwordHash: null, issuer: null },
  disabled: { disabledAt: { not: null } },
};

const builtInNames = [
  [adminTokenActor.id, "Admin token"],
  [configFileActor.id, "Configuration file"],
  [commandLineActor.id, "Command line"],
  [systemActor.id, "Gatehouse"],
] as const;

/** In the order of their email addresses. */
export async function listUsers(
  context: Context,
  actor: Actor,
  query: unknown = {},
): Promise<Page<UserView>> {
  authorize(actor, "see users");
  const { cursor, limit, search, role, status } = parseInput(userQuery, query);
  const matching = search && ({ contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const);

  const after = cursor ? await context.db.user.findUnique({ where: { id: cursor } }) : undefined;

  const rows = await context.db.user.findMany({
    where: {
      role,
      email: { gt: after?.email },
      ...(status && withStatus[status]),
      ...(matching && {
        OR: [{ name: matching }, { email: matching }, { groups: { has: search.toLowerCase() } }],
      }),
    },
    orderBy: { email: "asc" },
    take: limit + 1,
  });
  return toPage(rows, limit, { cursor: (row) => row.id, item: toView });
}

export async function getUser(context: Context, actor: Actor, id: string): Promise<UserView> {
  if (id !== actor.id) authorize(actor, "see users");
  const user = isId("usr", id) && (await context.db.user.findUnique({ where: { id } }));
  if (!user) throw notFound("user");
  return toView(user);
}

/**
 * Returns a function that names each of these actors, built-in ones too. An id that it does not know names itself.
 * Whoever may see a record may know who made it, so this asks for no permission.
 */
export async function nameActors(
  context: Context,
  ids: (string | null | undefined)[],
): Promise<(id: string) => string> {
  const users = await context.db.user.findMany({
    where: { id: { in: [...new Set(ids)].filter((id) => typeof id === "string") } },
    select: { id: true, name: true },
  });
  // An agent is the actor of a grant that it was given on request.
  const agents = context.snapshots.latest.agents.values();
  const names = new Map([
    ...builtInNames,
    ...[...users, ...agents].map(({ id, name }) => [id, name] as const),
  ]);
  return (id) => names.get(id) ?? id;
}

function toView(user: User): UserView {
  const { id, email, name, role, groups, teamId, createdAt } = user;
  const [hasPassword, isLinked] = [user.passwordHash !== null, user.issuer !== null];
  const status = user.disabledAt ? "disabled" : hasPassword || isLinked ? "active" : "pending";
  return { id, email, name, role, groups, teamId, status, hasPassword, isLinked, createdAt };
}
