import { inviteUser } from "@/lib/auth/manage-users";
import { findViewer } from "@/lib/auth/sessions";
import { setPasswordByLink } from "@/lib/auth/set-password";
import { signIn } from "@/lib/auth/sign-in";
import type { Role } from "@/lib/core/actor";
import type { TestGate } from "./gate";

export const PASSWORD = "a password for the tests";
export const CLIENT = { address: "192.0.2.1", userAgent: "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0" };

export function tokenOf(link: string): string {
  return new URL(link).hash.slice(1);
}

export async function invite(gate: TestGate, role: Role, email = `${role}@example.com`) {
  const { id, link } = await gate.change((change) =>
    inviteUser(change, { name: `The ${role}`, email, role }),
  );
  return { id, email, token: tokenOf(link) };
}

/** A user who has accepted their invitation and signed in. */
export async function addViewer(gate: TestGate, role: Role, address?: string) {
  const { email, token } = await invite(gate, role, address);
  await setPasswordByLink(gate.context, { token, password: PASSWORD });
  return findViewer(gate.context, await signIn(gate.context, { email, password: PASSWORD }, CLIENT));
}

/** "passed" or the error's code for each of several attempts, sorted. */
export async function outcomesOf(attempts: Promise<unknown>[]): Promise<string[]> {
  const settled = await Promise.allSettled(attempts);
  return settled.map((result) => (result.status === "fulfilled" ? "passed" : result.reason.code)).sort();
}
