import { expect, it } from "vitest";
import { removeSource } from "@/lib/catalog/manage-sources";
import { adminTokenActor } from "@/lib/core/actor";
import { listChanges } from "@/lib/insights/changes";
import { startGate } from "@/test/gate";
import { everyEffect } from "@/test/scene";
import { listGrantHistory } from "./grant-history";
import { editWhitelist } from "./grants";
import { removeAgent, updateAgent } from "./manage-agents";
import { createTeam, removeTeam } from "./teams";
import { grantPatternSchema, Whitelist } from "./whitelist";

async function start() {
  const gate = await startGate();
  const source = await gate.addScriptedSource("app", everyEffect());
  const agent = await gate.addAgent("bot", []);
  const team = await gate.change((change) => createTeam(change, { name: "ops" }));
  const run = (verb, input) => gate.change((change) => verb(change, input));
  return {
    gate,
    source,
    run,
    ofAgent: { agentId: agent.id },
    ofTeam: { teamId: team.id },
    moveTo: (teamId) => run(updateAgent, { id: agent.id, teamId }),
    mayCall: async (tool) => (await gate.call(agent.token, tool)).status === "done",
    async history(holder) {
      const { items } = await listGrantHistory(gate.context, adminTokenActor, holder);
      return items.reverse().map(({ added, pattern, cause }) => `${added ? "+" : "-"}${pattern} ${cause}`);
    },
  };
}

it("applies an edit at once, and records only what really changed", async () => {
  const { run, ofAgent, mayCall, history } = await start();
  await run(editWhitelist, { holder: ofAgent, add: ["app__get", "app__get"], remove: ["app__put"] });
  await run(editWhitelist, { holder: ofAgent, add: ["app__get"] });
  expect([await mayCall("app__get"), await mayCall("app__put")]).toEqual([true, false]);

  await run(editWhitelist, { holder: ofAgent, add: ["app__p*"], remove: ["app__get"] });
  expect([await mayCall("app__get"), await mayCall("app__put")]).toEqual([false, true]);
  expect(await history(ofAgent)).toEqual(["+app__get edited", "-app__get edited", "+app__p* edited"]);
});

it("gives an agent its team's grants, and the team's history, only while it is a member", async () => {
  const { run, ofAgent, ofTeam, moveTo, mayCall, history } = await start();
  await run(editWhitelist, { holder: ofTeam, add: ["app__get"] });
  await moveTo(ofTeam.teamId);
  await run(editWhitelist, { holder: ofTeam, add: ["app__put"], remove: ["app__get"] });
  expect(await mayCall("app__put")).toBe(true);

  await moveTo(null);
  await run(editWhitelist, { holder: ofTeam, add: ["app__drop"] });
  expect(await mayCall("app__put")).toBe(false);
  expect(await history(ofAgent)).toEqual([
    "+app__get joined team",
    "-app__get team edited",
    "+app__put team edited",
    "-app__put left team",
  ]);
  expect(await history(ofTeam)).toEqual([
    "+app__get edited",
    "-app__get edited",
    "+app__put edited",
    "+app__drop edited",
  ]);
});

it("records the grants that go with a source, a team or an agent", async () => {
  const { gate, source, run, ofAgent, ofTeam, moveTo } = await start();
  await run(editWhitelist, { holder: ofAgent, add: ["app__*", "appxy__get"] });
  await run(editWhitelist, { holder: ofTeam, add: ["wiki__read"] });
  await moveTo(ofTeam.teamId);

  await run(removeSource, { id: source.id });
  await run(removeTeam, { id: ofTeam.teamId });
  await run(removeAgent, { id: ofAgent.agentId });

  const { items } = await listChanges(gate.context, adminTokenActor, { subject: "grant" });
  const removals = items.reverse().filter(({ kind }) => kind === "grant.removed");
  expect(removals.map(({ data }) => `${data.pattern} ${data.cause}`)).toEqual([
    "app__* source removed",
    "wiki__read left team",
    "wiki__read team removed",
    "appxy__get agent removed",
  ]);
  expect(await gate.context.db.grant.count()).toBe(0);
});

it.each([
  ["*", "any__tool", true],
  ["crm__*", "crm__query", true],
  ["crm__*", "crm2__query", false],
  ["crm__get_*", "crm__get_user", true],
  ["crm__get_*", "crm__getaway", false],
  ["crm__get", "crm__get_user", false],
  ["crm__get", "CRM__get", false],
])("%s covering %s is %s", (pattern, name, covers) => {
  expect(new Whitelist([grantPatternSchema.parse(pattern)]).covers(name)).toBe(covers);
});

it.each(["query", "crm*", "crm_*", "*__query", "crm__", "crm__*_user", ""])(
  "refuses the grant %j",
  (pattern) => {
    expect(grantPatternSchema.safeParse(pattern).success).toBe(false);
  },
);
