import { expect, it } from "vitest";
import { applyChange } from "@/lib/records/change";
import { dumpDatabase, getCall, startScene } from "@/test/scene";
import { createAgentWithToken, issueToken, setAgentStatus } from "./access";
import { createAgent, removeAgent, updateAgent } from "./manage-agents";

async function startWithRun() {
  const scene = await startScene();
  const { gate, agent, token } = scene;
  const run = await gate.request("/api/v1/runs", { token, body: { subject: "someone" } });
  return {
    ...scene,
    runToken: run.body.token,
    accepts: async (token) => (await gate.request("/api/v1/tools", { token })).status === 200,
    setStatus: (status) => gate.change((change) => setAgentStatus(change, { id: agent.id, status })),
    rotate: async () => (await gate.change((change) => issueToken(change, { id: agent.id }))).token,
  };
}

it("keeps tokens only as digests", async () => {
  const { gate, token, runToken } = await startWithRun();
  const created = await gate.change((change) => createAgentWithToken(change, { name: "second" }));
  await gate.call(runToken, "app__drop", {}, { waitSeconds: 0 });

  const dump = await dumpDatabase(gate);
  expect(dump).toContain("second");
  for (const secret of [token, runToken, created.token]) expect(dump).not.toContain(secret.slice(4));
});

it("ends the old token and its runs on rotation", async () => {
  const { token, runToken, accepts, rotate } = await startWithRun();
  expect(await accepts(runToken)).toBe(true);
  const fresh = await rotate();
  expect(await Promise.all([token, runToken, fresh].map(accepts))).toEqual([false, false, true]);
});

it("refuses a paused agent's calls and cancels its held ones, until it is resumed", async () => {
  const { gate, upstream, token, runToken, setStatus, rotate } = await startWithRun();
  const held = await gate.call(token, "app__drop", {}, { waitSeconds: 0 });
  await setStatus("paused");
  expect(await getCall(gate, token, held.id)).toMatchObject({ status: "cancelled", code: "AGENT_PAUSED" });
  expect(await gate.call(runToken, "app__get")).toMatchObject({ status: "denied", code: "AGENT_PAUSED" });

  const fresh = await rotate();
  expect(await gate.call(fresh, "app__get")).toMatchObject({ code: "AGENT_PAUSED" });
  expect(upstream.calls).toEqual([]);
  await setStatus("active");
  expect(await gate.call(fresh, "app__get")).toMatchObject({ status: "done" });
});

it("brings a revoked agent back only with a new token", async () => {
  const { token, runToken, accepts, setStatus, rotate } = await startWithRun();
  await setStatus("revoked");
  expect(await Promise.all([token, runToken].map(accepts))).toEqual([false, false]);
  await expect(setStatus("active")).rejects.toThrow("Give it a new token");

  const fresh = await rotate();
  expect(await Promise.all([token, runToken, fresh].map(accepts))).toEqual([false, false, true]);
});

it("lets an owner rotate a token, but not undo a revocation or touch another agent", async () => {
  const { gate, agent, setStatus } = await startWithRun();
  const user = {
    id: "usr_owner",
    email: "owner@example.com",
    name: "Owner",
    role: "member",
    createdAt: new Date(),
  };
  await gate.context.db.user.create({ data: user });
  const other = await gate.addAgent("other", []);
  await gate.change((change) => updateAgent(change, { id: agent.id, ownerId: user.id }));
  const rotate = (id) =>
    applyChange(gate.context, { ...user, via: "console" }, (change) => issueToken(change, { id }));

  expect((await rotate(agent.id)).token).toMatch(/^gha_/);
  await expect(rotate(other.id)).rejects.toMatchObject({ code: "FORBIDDEN" });
  await setStatus("revoked");
  await expect(rotate(agent.id)).rejects.toMatchObject({ code: "FORBIDDEN" });
});

it("keeps a removed agent's traces, and cancels what it had waiting", async () => {
  const { gate, agent, token, accepts } = await startWithRun();
  const held = await gate.call(token, "app__drop", {}, { waitSeconds: 0 });
  await gate.change((change) => removeAgent(change, { id: agent.id }));

  expect(await accepts(token)).toBe(false);
  expect((await gate.admin(`traces/${held.id}`)).body).toMatchObject({ status: "cancelled" });
});

it("names what is wrong with an input", async () => {
  const { gate } = await startScene([]);
  for (const [verb, input, cause] of [
    [createAgent, { name: "bot" }, "already exists"],
    [createAgent, { name: "$(id)" }, "name: may hold only"],
    [createAgent, { name: "new", waitSeconds: 1.5 }, "waitSeconds: must be a whole number"],
    [createAgent, { name: "new", teamId: "team_gone" }, "no such team"],
    [issueToken, { id: "\0" }, "id: must be an id"],
    [removeAgent, null, "expected object"],
  ]) {
    await expect(gate.change((change) => verb(change, input))).rejects.toThrow(cause);
  }
});
