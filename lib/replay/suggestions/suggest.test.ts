import { expect, test } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { adminTokenActor } from "@/lib/core/actor";
import { startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { getCall } from "@/test/scene";
import { tool } from "@/test/tools";
import { adoptSuggestion } from "./adopt";
import { suggestRules } from "./suggest";

const text = { type: "string" };
const properties = { orderId: { type: "integer" }, amount: { type: "number" }, force: { type: "boolean" } };
const definition = {
  inputSchema: { type: "object", properties: { ...properties, channel: text, sql: text, path: text } },
  run: () => "ok",
};

async function startOffice(...rules: object[]) {
  const gate = await startGate();
  const tools = ["drop", "run", "erase"].map((name) => tool(name, "destructive", definition));
  const { id: sourceId } = await gate.addScriptedSource("app", [...tools, tool("get", "read")]);
  const marks = [
    { name: "run", arguments: { sql: "sql" } },
    { name: "erase", arguments: { path: "path" } },
  ];
  await gate.change((change) => classifyTools(change, { sourceId, tools: marks }));
  await gate.addScriptedSource("chat", [tool("post", "write", definition)], { zone: "external" });
  const { token } = await gate.addAgent("bot", ["*"]);
  await addRules(gate, ...rules);

  let orderId = 0;
  const call = (name: string, args: object) =>
    gate.call(token, name, { ...args, orderId: orderId++ }, { waitSeconds: 0 });
  async function decide(name: string, args: object, decision = "approve") {
    const { id, approvalId } = await call(name, args);
    await gate.decide(approvalId, decision);
    await getCall(gate, token, id, 10);
  }
  return {
    gate,
    token,
    decide,
    statusOf: async (name: string, args: object) => (await call(name, args)).status,
    approveEach: (name: string, count: number, argsOf: (position: number) => object) =>
      Promise.all(Array.from({ length: count }, (_, position) => decide(name, argsOf(position)))),
    suggest: () => suggestRules(gate.context, adminTokenActor, {}),
    adopt: (version: number, rules: string) =>
      gate.change((change) => adoptSuggestion(change, { version, rules })),
  };
}

test("a rule's hold is narrowed to stay above what was rejected, in shadow first", async () => {
  const office = await startOffice({ name: "careful", when: "args.amount > 5", verdict: "hold" });
  const { gate, approveEach, decide, suggest, adopt, statusOf } = office;
  await approveEach("app__drop", 9, (position) => ({ amount: 10 + position }));
  expect((await suggest()).items).toEqual([]);

  await decide("app__drop", { amount: 40 });
  await gate.context.db.vote.updateMany({ data: { lookedMs: 900 } });
  await decide("app__drop", { amount: 50 });
  await decide("app__drop", { amount: 60 }, "reject");
  await decide("app__drop", { amount: 70 });
  const first = await suggest();
  expect(first).toMatchObject({
    prompts: 13,
    items: [{ saved: { calls: 11 }, rubberStamps: 10, refusedKept: 1 }],
  });
  expect(first.items[0].conditions).toEqual(["amount is from 0 to 50", "force is absent"]);

  await adopt(first.version, `[${first.items[0].shadowRule}]`);
  expect(await statusOf("app__drop", { amount: 45 })).toBe("pending");
  await expect(adopt(first.version, first.items[0].rules)).rejects.toThrow("has changed");

  const second = await suggest();
  expect(second.items).toMatchObject([{ isInShadow: true, saved: { calls: 12 }, approvals: 11 }]);
  await adopt(second.version, second.items[0].rules);
  expect(gate.context.snapshots.latest.policy.rules.map(({ name }) => name)).toEqual([
    "careful",
    "allow-bot-app-drop",
  ]);
  expect(await statusOf("app__drop", { amount: 45 })).toBe("done");
  expect(await statusOf("app__drop", { amount: 55 })).toBe("pending");
  expect(await statusOf("app__drop", { amount: 45, force: true })).toBe("pending");
  expect((await suggest()).items).toEqual([]);
});

test("statements are narrowed by kind and table and paths by folder, and a grave call stays held", async () => {
  const { approveEach, decide, suggest, adopt, statusOf } = await startOffice();
  await approveEach("app__run", 10, (id) => ({ sql: `DELETE FROM carts WHERE id = ${id}` }));
  await decide("app__run", { sql: "DELETE FROM carts" });
  await approveEach("app__erase", 10, (id) => ({ path: `work/tmp/${id}.log` }));
  await decide("app__erase", { path: "work/plans.md" }, "reject");

  const { version, items } = await suggest();
  expect(items.map(({ saved, refusedKept }) => [saved.calls, refusedKept])).toEqual([
    [10, 1],
    [10, 1],
  ]);
  await adopt(version, JSON.stringify(items.flatMap(({ rules }) => JSON.parse(rules))));
  expect(await statusOf("app__run", { sql: "DELETE FROM carts WHERE id = 77" })).toBe("done");
  for (const sql of ["DELETE FROM carts WHERE 1 = 1", "DELETE FROM orders WHERE id = 1", "DROP TABLE carts"])
    expect(await statusOf("app__run", { sql }), sql).toBe("pending");
  expect(await statusOf("app__erase", { path: "work/tmp/new.log" })).toBe("done");
  expect(await statusOf("app__erase", { path: "work/tmp/../plans.md" })).toBe("pending");
  expect(await statusOf("app__erase", {})).toBe("pending");
});

test("a flow row is overridden only for its destination, and not if a rejected call cannot be told apart", async () => {
  const { gate, token, approveEach, decide, suggest } = await startOffice();
  await gate.call(token, "app__get");
  await approveEach("chat__post", 10, () => ({}));
  expect((await suggest()).items).toEqual([]);

  await approveEach("chat__post", 11, () => ({ channel: "#team" }));
  await decide("chat__post", { channel: "#partner" }, "reject");
  const [{ rules }] = (await suggest()).items;
  expect(JSON.parse(rules)).toMatchObject([
    { overrides: ["after_confidential_read"], when: expect.stringContaining('args.channel == "#team"') },
  ]);

  await decide("chat__post", { channel: "mina@example.com" }, "reject");
  expect((await suggest()).items).toEqual([]);
});
