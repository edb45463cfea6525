import { newId } from "@/lib/core/ids";
import { startGate } from "./gate";
import { tool } from "./tools";

/** A gate with one source, `crm`, and two agents that may call all of it. The member owns `mine`. */
export async function startGateWithAgents(moreTools = []) {
  const gate = await startGate();
  const tools = [tool("look", "read"), tool("wipe", "destructive"), ...moreTools];
  const source = await gate.addScriptedSource("crm", tools);

  async function addPerson(role) {
    const id = newId("usr", Date.now());
    await gate.context.db.user.create({
      data: { id, role, name: `The ${role}`, email: `${role}@example.com`, createdAt: new Date() },
    });
    return { id, role, via: "console" };
  }
  const member = await addPerson("member");

  return {
    gate,
    context: gate.context,
    source,
    member,
    auditor: await addPerson("auditor"),
    approver: await addPerson("approver"),
    mine: await gate.addAgent("mine", ["crm__*"], { ownerId: member.id }),
    other: await gate.addAgent("other", ["crm__*"]),
    /** Makes a call that is held, and returns at once. */
    hold: ({ token }, m) => gate.call(token, "crm__wipe", { m }, { waitSeconds: 0 }),
  };
}

export const idsOf = (page) => page.items.map(({ id }) => id);
