import { expect, test } from "vitest";
import { removeAgent } from "@/lib/agents/manage-agents";
import { createTeam, removeTeam } from "@/lib/agents/teams";
import { startGateWithAgents } from "@/test/traffic";
import { nameThingsIn } from "./change-names";
import { listChanges } from "./changes";

test("lists changes by subject, without calls, and runs only when asked", async () => {
  const { gate, context, auditor, member, approver, mine } = await startGateWithAgents();
  await gate.call(mine.token, "crm__look");
  await gate.request("/api/v1/runs", { token: mine.token, body: { subject: "user-7" } });
  const kinds = async (query) => (await listChanges(context, auditor, query)).items.map(({ kind }) => kind);

  expect(await kinds({ agent: "mine" })).toEqual(["agent.token_issued", "grant.added", "agent.created"]);
  expect(await kinds({ subject: "source" })).toEqual(["source.pinned", "source.added"]);
  expect(await kinds({ subject: "run" })).toEqual(["run.started"]);
  for (const actor of [member, approver]) {
    await expect(listChanges(context, actor, {})).rejects.toMatchObject({ code: "FORBIDDEN" });
  }
});

test("names people, and agents and teams that are gone", async () => {
  const { gate, context, auditor, member, other } = await startGateWithAgents();
  const team = await gate.change((change) => createTeam(change, { name: "support" }));
  await gate.change((change) => removeTeam(change, team));
  await gate.change((change) => removeAgent(change, { id: other.id }));

  const nameOf = await nameThingsIn(context, (await listChanges(context, auditor, {})).items);
  expect([other.id, team.id, member.id, "admin-token"].map(nameOf)).toEqual([
    "other",
    "support",
    "The member",
    "Admin token",
  ]);
});
