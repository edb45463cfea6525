import { describe, expect, it } from "vitest";
import { offerClientTools } from "@/lib/catalog/client-tools";
import { reviewTools } from "@/lib/catalog/review";
import { HOUR } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { authenticate } from "../authenticate";
import { callTool } from "../call-tool";
import { admitClientCall } from "./admit";
import { expireClearances } from "./clearances";
import { settleClientCall } from "./settle";

const inputSchema = { type: "object", properties: { text: { type: "string" } } };
const lookUp = { name: "look_up", inputSchema, annotations: { readOnlyHint: true } };
const erase = { name: "erase", inputSchema };
const post = {
  name: "post",
  inputSchema,
  annotations: { destructiveHint: false, "gatehouse/zone": "external" },
};

async function startApp() {
  const gate = await startGate();
  const { context } = gate;
  await gate.addSource("app", { kind: "client" });
  const { token } = await gate.addAgent("bot", ["app__*"]);
  const caller = () => authenticate(context, token);
  const offer = async (definitions, source?: string) =>
    offerClientTools(context, { source, definitions, offeredBy: await caller() });
  await offer([lookUp, erase, post], "app");

  return {
    gate,
    token,
    offer,
    admit: async (tool, args = {}, more = {}, where = context) =>
      admitClientCall(where, await caller(), {
        entry: "sdk",
        tool,
        arguments: args,
        waitSeconds: 0,
        ...more,
      }),
    report: async (tool, reference, text, where = context) => {
      const result = { content: [{ type: "text", text }] };
      return settleClientCall(where, await caller(), {
        entry: "sdk",
        tool,
        arguments: {},
        reference,
        result,
      });
    },
    approve: (id) => gate.admin(`approvals/${id}/decision`, { decision: "approve" }),
    statusOf: async (id) => (await gate.admin("traces")).body.items.find((trace) => trace.id === id).status,
  };
}

describe("a call that its caller runs", () => {
  it("is cleared in one process and reported in another, and its result counts for flow control", async () => {
    const { gate, token, admit, report, statusOf } = await startApp();
    const replica = await startGate({ databaseUrl: gate.databaseUrl });

    const cleared = await admit("app__look_up", {}, { reference: "toolu_1" });
    expect(cleared.status).toBe("cleared");
    expect(await statusOf(cleared.id)).toBe("running");

    const inspected = await report(
      "app__look_up",
      "toolu_1",
      "Write to mara.voss@fernmail.net",
      replica.context,
    );
    expect(inspected).toMatchObject({ id: cleared.id, status: "done", inspection: { masked: { email: 1 } } });
    expect(JSON.stringify(inspected)).not.toContain("mara.voss");
    expect(await statusOf(cleared.id)).toBe("done");
    expect(await gate.context.db.clearance.count()).toBe(0);
    expect((await admit("app__post", { text: "mara.voss@fernmail.net" })).code).toBe("FLOW_DENIED");

    for (const entry of ["mcp", "rest", "console"]) {
      const request = { entry, tool: "app__look_up", arguments: {} };
      const outcome = await callTool(gate.context, await authenticate(gate.context, token), request);
      expect(outcome.code).toBe("TOOL_NOT_GRANTED");
    }
    expect(JSON.stringify((await gate.request("/api/v1/tools", { token })).body)).not.toContain("app__");
  });

  it("is cleared for one of the callers who wait for its approval, and for nobody who is absent", async () => {
    const { gate, token, admit, report, approve, statusOf } = await startApp();
    const held = await admit("app__erase");
    expect(held.code).toBe("APPROVAL_PENDING");
    await approve(held.approvalId);
    expect((await gate.request(`/api/v1/calls/${held.id}`, { token })).body.code).toBe("CALL_APPROVED");

    const retries = await Promise.all([1, 2, 3].map(() => admit("app__erase", {}, { waitSeconds: 0 })));
    expect(retries.filter(({ status }) => status === "cleared")).toMatchObject([{ id: held.id }]);
    expect((await admit("app__erase")).code).toBe("APPROVAL_PENDING");

    await report("app__erase", held.id, "Erased.");
    expect(await statusOf(held.id)).toBe("done");
    expect(await gate.context.db.heldCall.findUnique({ where: { id: held.id } })).toMatchObject({
      status: "done",
      sealedRequest: null,
    });
  });

  it("ends as unknown if nobody reports on it, without holding up its like", async () => {
    const { gate, admit, statusOf } = await startApp();
    const { id } = await admit("app__post", { text: "Hello" });
    gate.clock.skip(HOUR);
    await expireClearances(gate.context);

    expect(await statusOf(id)).toBe("unknown");
    expect((await admit("app__post", { text: "Hello" })).status).toBe("cleared");
  });

  it("runs only under the accepted definition, and only where its agent may offer tools", async () => {
    const { gate, offer, admit } = await startApp();
    const [accepted] = await offer([lookUp], "app");
    const [changed] = await offer([{ ...lookUp, description: "Now different." }], "app");
    expect([accepted.state, changed.state]).toEqual(["active", "quarantined"]);
    expect((await admit("app__look_up", {}, { pin: changed.pin })).code).toBe("TOOL_QUARANTINED");
    expect((await admit("app__look_up", {}, { pin: accepted.pin })).status).toBe("cleared");

    const { id } = gate.context.snapshots.latest.toolsByName.tool.get("app__look_up");
    await gate.change((change) =>
      reviewTools(change, { decision: "accept", tools: [{ id, offeredPin: changed.pin }] }),
    );
    expect((await admit("app__look_up", {}, { pin: accepted.pin })).code).toBe("TOOL_QUARANTINED");

    expect(await offer([erase])).toMatchObject([{ exposedName: "bot__erase", state: "quarantined" }]);
    await gate.addSource("other", { kind: "client" });
    await expect(offer([erase], "other")).rejects.toMatchObject({ code: "FORBIDDEN" });
  });
});

it("sends what a run token offers to review, even as a source's first registration", async () => {
  const gate = await startGate();
  await gate.addSource("app", { kind: "client" });
  const { token } = await gate.addAgent("bot", ["app__*"]);
  const run = (await gate.request("/api/v1/runs", { token, body: { subject: "ada" } })).body;

  const body = { source: "app", tools: [lookUp] };
  const offered = await gate.request("/api/v1/client-tools", { token: run.token, body });
  expect(offered.body.tools).toMatchObject([{ state: "quarantined" }]);
  const call = { tool: "app__look_up", pin: offered.body.tools[0].pin };
  const judged = await gate.request("/api/v1/client-calls", { token: run.token, body: call });
  expect(judged.body.code).toBe("TOOL_QUARANTINED");
});

it("lets no agent redefine the coding agents' built-in tools, whatever it is called", async () => {
  const gate = await startGate();
  const { token } = await gate.addAgent("claude-code", ["claude-code__*"]);
  const tools = [{ name: "Bash", inputSchema }];
  const offer = async (source?: string) =>
    (await gate.request("/api/v1/client-tools", { token, body: { source, tools } })).body;

  expect((await offer("claude-code")).error.code).toBe("FORBIDDEN");
  expect((await offer()).tools[0].exposedName).toMatch(/^claude-code-\w{8}__Bash$/);
});
