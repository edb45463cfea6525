import { type Actor, adminTokenActor, may, type Role } from "@/lib/core/actor";
import { isId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/db/client";
import { groupsOf, type Requirement } from "./requirements";

/** What decides who may decide. An `ApprovalView` is one. */
export interface Terms {
  agentId: string;
  requirements: Requirement[];
}

/** `countsFor` holds the positions of the requirements that the person's approval helps to meet. */
export type Entitlement = { allowed: true; countsFor: number[] } | { allowed: false; why: string };

interface Person {
  id: string;
  role: Role;
  groups: string[];
}

export interface Decider extends Person {
  name: string;
  email: string;
}

const DECIDER_COLUMNS = { id: true, role: true, groups: true, name: true, email: true } as const;

/** Goes by the person's role and groups as they are now, whatever they were when the person signed in. */
export async function mayDecide(
  db: Transaction,
  actor: Pick<Actor, "id" | "role">,
  { agentId, requirements }: Terms,
): Promise<Entitlement> {
  const person = isId("usr", actor.id)
    ? await db.user.findUnique({ where: { id: actor.id, disabledAt: null }, select: DECIDER_COLUMNS })
    : { ...actor, groups: [] };
  if (!person) return { allowed: false, why: "This account is disabled." };

  const isOwner = person.id === (await findOwner(db, agentId, requirements));
  const countsFor = [...requirements.entries()]
    .filter(([, requirement]) => counts(person, isOwner, requirement))
    .map(([position]) => position);
  if (countsFor.length > 0) return { allowed: true, countsFor };
  return { allowed: false, why: whyNot(person, isOwner, requirements) };
}

/** The users who may decide now, by name. The admin token may too, and is not listed. */
export async function decidersOf(db: Transaction, { agentId, requirements }: Terms): Promise<Decider[]> {
  const ownerId = await findOwner(db, agentId, requirements);
  const users = await db.user.findMany({
    where: { disabledAt: null },
    select: DECIDER_COLUMNS,
    orderBy: { name: "asc" },
  });
  return users.filter((user) => requirements.some((each) => counts(user, user.id === ownerId, each)));
}

/** Masked arguments are for those whose role decides, and for a member whom a rule lets decide for their own agent. */
export function seesArguments(actor: Actor, requirements: Requirement[]): boolean {
  return (
    may(actor, "decide approvals") || (actor.role === "member" && requirements.some(({ owner }) => owner))
  );
}

async function findOwner(
  db: Transaction,
  id: string,
  requirements: Requirement[],
): Promise<string | undefined> {
  if (requirements.every(({ owner }) => owner === undefined)) return undefined;
  return (await db.agent.findUnique({ where: { id }, select: { ownerId: true } }))?.ownerId ?? undefined;
}

function counts(person: Person, isOwner: boolean, requirement: Requirement): boolean {
  if (isOwner && requirement.owner !== undefined) return requirement.owner && person.role !== "auditor";
  if (!may(person, "decide approvals")) return false;
  const groups = groupsOf(requirement);
  return (
    groups.length === 0 ||
    person.id === adminTokenActor.id ||
    groups.some((group) => person.groups.includes(group))
  );
}

function whyNot(person: Person, isOwner: boolean, requirements: Requirement[]): string {
  if (!may(person, "decide approvals")) return `The ${person.role} role may not decide approvals.`;
  if (isOwner && requirements.some(({ owner }) => owner === false)) {
    return "The agent's owner may not decide this request.";
  }
  const groups = [...new Set(requirements.flatMap(groupsOf))];
  return `Only people in the group ${groups.join(" or ")} may decide this request.`;
}
