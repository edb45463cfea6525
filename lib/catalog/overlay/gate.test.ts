import { expect, test } from "vitest";
import { applyConfig } from "@/lib/config/apply";
import { adminTokenActor } from "@/lib/core/actor";
import { explainCall } from "@/lib/gate/explain";
import { liveLookups } from "@/lib/gate/lookups";
import { stringifyJson } from "@/lib/json/stringify";
import { ExactNumber } from "@/lib/json/value";
import { configFrom, mistakesOf } from "@/test/config";
import { connect, startRun } from "@/test/mcp-scene";
import { object, text } from "@/test/overlays";
import { addRules } from "@/test/policy";
import { dumpDatabase, eventually, getCall, startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { classifyTools } from "../classify-tools";
import { fixFindings } from "../lint/fix";
import { reviewTools } from "../review";
import { saveOverlay } from "./save";
import { getOverlayView } from "./views";

const SECRET = "key-7f3a-do-not-show";
const properties = { limit: { type: "integer", maximum: 1000 }, customer: text, key: text, any: {} };
const orders = (effect = "read", own = properties) => tool("orders", effect, { inputSchema: object(own) });

async function startOrders(overlay?: object, effect?: string) {
  const scene = await startScene([orders(effect)]);
  const { gate, upstream, token } = scene;
  const view = async () => (await gate.admin("tools")).body.items[0];
  const { id: toolId } = await view();
  const save = (overlay, fields = {}) =>
    gate.change((change) => saveOverlay(change, { toolId, text: stringifyJson(overlay), ...fields }));
  if (overlay) await save(overlay);
  return {
    ...scene,
    toolId,
    view,
    save,
    call: (args, as = token) => gate.call(as, "app__orders", args, { waitSeconds: 0 }),
    listed: async () =>
      (await gate.request("/api/v1/tools", { token })).body.tools.find(({ name }) => name === "app__orders"),
    async changeUpstream(own) {
      upstream.setTools([orders("read", own)], { notify: false });
      await gate.context.sources.checkNow(upstream.id);
      const { offeredPin } = await view();
      await gate.change((change) =>
        reviewTools(change, { decision: "accept", tools: [{ id: toolId, offeredPin }] }),
      );
    },
  };
}

test("agents are told of an overlay, shown it and held to it, and no fixed value is kept in the clear", async () => {
  const { gate, upstream, token, toolId, save, call, listed } = await startOrders();
  const mcp = await connect(gate, token);
  await mcp.client.listTools();
  await eventually(() => expect(gate.context.mcp.listeners.size).toBe(1));

  await save({
    description: "Your orders.",
    properties: { limit: { maximum: 10 }, customer: { fixed: "subject" }, key: { fixed: { value: SECRET } } },
  });
  await gate.change((change) =>
    classifyTools(change, { sourceId: upstream.id, tools: [{ name: "orders", zone: "trusted" }] }),
  );
  await eventually(() =>
    expect(mcp.notifications).toMatchObject([{ method: "notifications/tools/list_changed" }]),
  );
  for (const { description, inputSchema } of [await listed(), (await mcp.client.listTools()).tools[0]]) {
    expect([description, inputSchema]).toEqual([
      "Your orders.",
      object({ limit: { type: "integer", maximum: 10 }, any: {} }),
    ]);
  }

  const run = await startRun(gate, token);
  for (const refused of [
    await call({ limit: 11 }, run),
    await call({ customer: "another" }, run),
    await call({}),
  ]) {
    expect(refused.code).toBe("ARGUMENTS_INVALID");
  }
  await call({ limit: 10 }, run);
  expect(upstream.calls).toEqual([
    { name: "orders", arguments: { limit: 10, customer: "someone", key: SECRET } },
  ]);

  expect(await dumpDatabase(gate)).not.toContain(SECRET);
  expect(stringifyJson(await gate.context.db.$queryRaw`SELECT r::text FROM records r`)).not.toContain(
    "sealed",
  );
  expect((await getOverlayView(gate.context, adminTokenActor, toolId)).text).toContain(SECRET);
  const sample = { agent: "bot", tool: "app__orders", arguments: {}, subject: "kim" };
  const { explanation } = await explainCall(liveLookups(gate.context), gate.context.snapshots.latest, sample);
  expect(explanation.arguments).toEqual({ customer: "kim", key: "(concealed)" });
  const auditor = { ...adminTokenActor, role: "auditor" };
  expect(stringifyJson(await getOverlayView(gate.context, auditor, toolId))).not.toContain(SECRET);
});

test("the approver sees the fixed arguments, and they run", async () => {
  const { gate, token, call, upstream } = await startOrders(
    { properties: { customer: { fixed: "subject" } } },
    "destructive",
  );
  const run = await startRun(gate, token);
  const { id, approvalId } = await call({ limit: 1 }, run);
  expect(stringifyJson((await gate.admin(`approvals/${approvalId}`)).body)).toContain("someone");

  await gate.decide(approvalId, "approve");
  expect((await getCall(gate, run, id, 10)).status).toBe("done");
  expect(upstream.calls).toMatchObject([{ arguments: { limit: 1, customer: "someone" } }]);
});

test("a rule may set a hidden argument, but may not pass a bound or change a fixed one", async () => {
  const { gate, call, upstream } = await startOrders({
    properties: { limit: { maximum: 10 }, key: { hidden: true }, customer: { fixed: { value: "a" } } },
  });
  const sets = [{ key: "k" }, { limit: 11 }, { customer: "b" }, { key: 5 }];
  await addRules(
    gate,
    ...sets.map((set, index) => ({
      name: `set-${index}`,
      tools: ["app__*"],
      when: `args.any == ${index} && args.customer == "a"`,
      set,
    })),
  );

  const statuses = [];
  for (const any of sets.keys()) statuses.push((await call({ any })).status);
  expect(statuses).toEqual(["done", "denied", "denied", "denied"]);
  expect(upstream.calls).toMatchObject([{ arguments: { any: 0, customer: "a", key: "k" } }]);
});

test("an overlay survives a change upstream, and withholds the tool once it does not fit", async () => {
  const { call, listed, view, save, changeUpstream } = await startOrders({
    properties: { limit: { maximum: 100 }, customer: { fixed: { value: "a" } } },
  });
  await changeUpstream({ limit: { type: "integer", maximum: 50 }, customer: text });
  expect((await listed()).inputSchema).toEqual(object({ limit: { type: "integer", maximum: 50 } }));

  await changeUpstream({ limit: { type: "integer" }, customerId: text });
  expect([await listed(), (await call({})).code]).toEqual([undefined, "TOOL_QUARANTINED"]);
  expect(await view()).toMatchObject({
    status: "withheld",
    withheldReason: expect.stringContaining("properties.customer:"),
  });

  await save({ properties: { customerId: { fixed: { value: "a" } } } });
  expect((await call({})).status).toBe("done");
});

test("a mistaken or stale edit is refused, and a fix adds to what is there", async () => {
  const { gate, toolId, save, listed } = await startOrders({ description: "Mine." });
  await expect(save({ properties: { limit: { maximum: 1001 } } })).rejects.toThrow(
    "properties.limit.maximum: is wider",
  );
  await expect(save({}, { revision: "" })).rejects.toMatchObject({ code: "CONFLICT" });

  await gate.change((change) => fixFindings(change, { toolId }));
  expect(await listed()).toMatchObject({
    description: "Mine.",
    inputSchema: { additionalProperties: false },
  });
  await save({});
  expect((await listed()).inputSchema).toEqual(object(properties));
});

test("the configuration file's overlay keeps its types, is checked by line, and goes when it is taken out", async () => {
  const { gate, upstream, toolId, call, save } = await startOrders();
  const apply = async (settings: string) => {
    const file = `sources:\n  app:\n    kind: mcp\n    zone: internal\n    url: ${upstream.url}\n    tools:\n      orders:\n        overlay:\n          properties: { ${settings} }\n`;
    return applyConfig(gate.context, await configFrom(file, { KEY: SECRET }));
  };
  expect(await mistakesOf(apply("limit: { maximum: many }"))).toEqual([
    expect.stringMatching(/^9.*maximum.*must be a number/),
  ]);
  expect(await mistakesOf(apply("limt: { maximum: 1 }"))).toEqual([
    expect.stringMatching(/^9.*no such argument/),
  ]);

  const settings = `limit: { enum: [1, 2] }, key: { fixed: { value: "\${KEY}" } }, any: { fixed: { value: [9007199254740993, "7", true, null] } }`;
  await apply(settings);
  const { version } = gate.context.snapshots.latest;
  await apply(settings);
  expect(gate.context.snapshots.latest.version).toBe(version);

  await call({ limit: 2 });
  expect(upstream.calls[0].arguments).toEqual({
    limit: 2,
    key: SECRET,
    any: [new ExactNumber("9007199254740993"), "7", true, null],
  });
  expect(await dumpDatabase(gate)).not.toContain(SECRET);
  expect((await getOverlayView(gate.context, adminTokenActor, toolId)).text).not.toContain(SECRET);
  await expect(save({})).rejects.toThrow("managed in the configuration file");

  await applyConfig(
    gate.context,
    await configFrom({ sources: { app: { kind: "mcp", zone: "internal", url: upstream.url } } }),
  );
  expect((await call({ limit: 3 })).status).toBe("done");
});

test("an HTTP tool's route does not tell agents of a hidden argument", async () => {
  const { gate, token } = await startScene([]);
  const config = await configFrom(`
sources:
  api:
    kind: http
    zone: internal
    url: http://127.0.0.1:1/
    schema: { properties: { debug: { type: boolean } } }
    tools: { call: { overlay: { properties: { debug: { hidden: true } } } } }
agents:
  bot: { tools: ["api__*"] }
`);
  await applyConfig(gate.context, config);
  const { client } = await connect(gate, token);
  await eventually(async () => {
    for (const listed of [await client.listTools(), (await gate.request("/api/v1/tools", { token })).body]) {
      expect(stringifyJson(listed)).toContain("api__call");
      expect(stringifyJson(listed)).not.toContain("debug");
    }
  });
});
