import { newId } from "@/lib/core/ids";
import { addPerson } from "./approvers";
import type { TestGate } from "./gate";

/** A signed-in person, without the cost of hashing a password. */
export async function addSignedIn(gate: TestGate, name: string, role: string, groups: string[] = []) {
  const actor = await addPerson(gate, name, role, groups);
  const sessionId = newId("ses", Date.now());
  await gate.context.db.session.create({
    data: {
      id: sessionId,
      userId: actor.id,
      device: "Test",
      createdAt: new Date(),
      expiresAt: new Date("2100"),
    },
  });
  return { actor, sessionId, name, email: `${name}@example.com` };
}
