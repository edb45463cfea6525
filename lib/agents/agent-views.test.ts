import { expect, it } from "vitest";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { everyEffect, startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { issueToken } from "./access";
import { findCallWithToken, getAgent, listAgents } from "./agent-views";
import { listGrantHistory } from "./grant-history";
import { getWhitelist } from "./whitelist-views";

it("shows a member only their own agents, and only the accepted tools that those are granted", async () => {
  const { gate, upstream, agent: other } = await startScene();
  const { context } = gate;
  const member = { id: "usr_member", email: "member@example.com", name: "Member", role: "member" };
  await context.db.user.create({ data: { ...member, createdAt: new Date() } });
  const own = await gate.addAgent("own", ["app__g*"], { ownerId: member.id });
  upstream.setTools([...everyEffect(), tool("get_more", "read")]);
  await context.sources.checkNow(upstream.id);

  expect((await listAgents(context, member, {})).items).toMatchObject([{ name: "own", toolCount: 1 }]);
  expect((await listAgents(context, member, { search: "bot" })).items).toEqual([]);
  expect((await getWhitelist(context, member, { agentId: own.id })).tools).toMatchObject([
    { name: "app__get" },
  ]);
  expect((await getWhitelist(context, admin, { agentId: own.id })).tools).toHaveLength(4);
  for (const read of [
    () => getAgent(context, member, other.id),
    () => getWhitelist(context, member, { agentId: other.id }),
    () => listGrantHistory(context, member, { agentId: other.id }),
  ]) {
    await expect(read()).rejects.toMatchObject({ code: "NOT_FOUND" });
  }
});

it("searches and pages by name", async () => {
  const { gate } = await startScene([]);
  for (const name of ["c_1", "a_1", "ax1"]) await gate.addAgent(name, []);
  const list = (query) => listAgents(gate.context, admin, query);

  const first = await list({ search: "_1", limit: 1 });
  expect(first.items).toMatchObject([{ name: "a_1" }]);
  expect(await list({ search: "_1", cursor: first.next })).toMatchObject({
    items: [{ name: "c_1" }],
    next: null,
  });
});

it("finds the last call, and waits for a first one again after a rotation", async () => {
  const { gate, agent, token } = await startScene();
  const { id } = agent;
  const check = () => findCallWithToken(gate.context, admin, { id });
  expect([await check(), (await getAgent(gate.context, admin, id)).lastCallAt]).toEqual([null, null]);

  const call = await gate.call(token, "app__get");
  const found = await check();
  expect(found.traceId).toBe(call.id);

  await gate.change((change) => issueToken(change, { id }));
  expect([await check(), (await getAgent(gate.context, admin, id)).lastCallAt]).toEqual([null, found.at]);
});
