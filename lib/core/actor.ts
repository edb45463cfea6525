import { GatehouseError } from "./errors";

export const roles = ["admin", "approver", "auditor", "member"] as const;
export type Role = (typeof roles)[number];

/** Whoever reads or changes something, agents aside. */
export interface Actor {
  /** A user's id, or the name of one of the built-in actors below. */
  id: string;
  role: Role;
  via: "console" | "api" | "file" | "cli" | "system";
}

export const adminTokenActor: Actor = { id: "admin-token", role: "admin", via: "api" };
export const configFileActor: Actor = { id: "config-file", role: "admin", via: "file" };
export const commandLineActor: Actor = { id: "command-line", role: "admin", via: "cli" };
export const systemActor: Actor = { id: "gatehouse", role: "admin", via: "system" };

const permissions = {
  /** Without it, a person sees only the agents that they own, with those agents' calls. */
  "see every agent": ["admin", "approver", "auditor"],
  "see the catalog": ["admin", "approver", "auditor"],
  "see the policy": ["admin", "approver", "auditor"],
  "see the audit log": ["admin", "auditor"],
  "erase payloads": ["admin"],
  "capture raw calls": ["admin"],
  "see users": ["admin", "auditor"],
  /** Includes reading a held call's masked arguments. A rule can narrow who decides. */
  "decide approvals": ["admin", "approver"],
  "dismiss findings": ["admin", "approver"],
  "manage the catalog": ["admin"],
  "try tools": ["admin"],
  "manage the policy": ["admin"],
  "manage models": ["admin"],
  "manage drills": ["admin"],
  "manage agents": ["admin"],
  "manage users": ["admin"],
  "manage notifications": ["admin"],
} satisfies Record<string, Role[]>;

export type Permission = keyof typeof permissions;

export function may(actor: Pick<Actor, "role">, permission: Permission): boolean {
  const allowed: Role[] = permissions[permission];
  return allowed.includes(actor.role);
}

export function authorize(actor: Actor, permission: Permission): void {
  if (!may(actor, permission)) {
    throw new GatehouseError("FORBIDDEN", `The ${actor.role} role may not ${permission}.`);
  }
}
