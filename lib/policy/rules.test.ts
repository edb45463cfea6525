import { describe, expect, test } from "vitest";
import { updateAgent } from "@/lib/agents/manage-agents";
import { setObserveMode } from "@/lib/agents/observe";
import { createTeam } from "@/lib/agents/teams";
import { HOUR } from "@/lib/core/clock";
import { ExactNumber } from "@/lib/json/value";
import { addRules, startShop } from "@/test/policy";
import { dumpDatabase, getCall } from "@/test/scene";
import { removeRule, rollBack, saveRule } from "./store";

describe("verdicts", () => {
  test("the strictest matching rule wins, and the agent sees only a code and its public message", async () => {
    const { call, upstream, firstRecord } = await startShop(
      { name: "refunds-pass", tools: ["app__drop"], verdict: "allow" },
      {
        name: "large",
        tools: ["app__drop"],
        when: "args.amount > 500",
        verdict: "hold",
        message: "Finance will look.",
      },
      {
        name: "huge",
        tools: ["app__drop"],
        when: "args.amount > 7777",
        verdict: "deny",
        message: "Open a ticket.",
      },
      { name: "elsewhere", tools: ["app__put"], verdict: "deny" },
    );

    expect((await call("drop", { amount: 500 })).status).toBe("done");
    expect(await call("drop", { amount: 501 })).toMatchObject({
      status: "pending",
      message: expect.stringContaining("Finance"),
    });
    const denied = await call("drop", { amount: 9000 });

    expect(denied).toMatchObject({
      status: "denied",
      code: "POLICY_DENIED",
      message: expect.stringContaining("Open a ticket."),
    });
    expect(denied.message).not.toMatch(/7777|9000|huge|Finance/);
    expect(upstream.calls).toHaveLength(1);
    expect(await firstRecord(denied)).toMatchObject({
      policyVersion: 4,
      rules: { "refunds-pass": "allow", large: "hold", huge: "deny" },
    });
  });

  test.each([{ agents: ["scout"] }, { when: "agent.name == 'scout'" }])(
    "an agent is not renamed out of a rule with %j",
    async (scope) => {
      const { gate } = await startShop({ name: "no-scouting", verdict: "deny", ...scope });
      const { id } = await gate.addAgent("scout", []);
      const rename = () => gate.change((change) => updateAgent(change, { id, name: "ranger" }));

      await expect(rename()).rejects.toThrow("The rule no-scouting names scout");
      const rule = { name: "no-scouting", verdict: "deny", agents: ["scout", "ranger"] };
      await gate.change((change) => saveRule(change, { rule, replacing: rule.name }));
      await expect(rename()).resolves.toBeUndefined();
    },
  );

  test("a rule that cannot be evaluated denies, and the trace holds no value", async () => {
    const { gate, call, firstRecord } = await startShop({
      name: "r",
      when: "args[args.customer] > 1",
      verdict: "allow",
    });

    const outcome = await call("get", { customer: "MARKER" });

    expect(outcome.code).toBe("POLICY_DENIED");
    expect((await firstRecord(outcome)).rules).toEqual({ r: "deny (failed: no_such_key)" });
    expect(await dumpDatabase(gate)).not.toMatch(/MARKER|args\.customer/);
  });

  test("no rule lifts a missing grant or a failed schema", async () => {
    const { gate, call } = await startShop({ name: "all", verdict: "allow" });
    const stranger = await gate.addAgent("stranger", []);

    expect((await call("get", {}, stranger.token)).code).toBe("TOOL_NOT_GRANTED");
    expect((await call("get", { amount: "x" })).code).toBe("ARGUMENTS_INVALID");
  });

  test("a bot reads only its current customer's orders", async () => {
    const { gate, call, token } = await startShop({
      name: "own-orders",
      when: "args.customer != run.subject && run.claims.?role.orValue('') != 'manager'",
      verdict: "deny",
    });
    const mint = async (claims?) =>
      (await gate.request("/api/v1/runs", { token, body: { subject: "c1", claims } })).body.token;

    expect((await call("get", { customer: "c1" }, await mint())).status).toBe("done");
    expect((await call("get", { customer: "c2" }, await mint())).status).toBe("denied");
    expect((await call("get", { customer: "c2" }, await mint({ role: "manager" }))).status).toBe("done");
    expect((await call("get", { customer: "" })).status).toBe("denied");
  });

  test("a rule can be scoped to agents and teams", async () => {
    const { gate, call } = await startShop({
      name: "r",
      agents: ["named"],
      teams: ["support"],
      verdict: "deny",
    });
    const team = await gate.change((change) => createTeam(change, { name: "support" }));
    const scoped = [
      await gate.addAgent("named", ["*"]),
      await gate.addAgent("member", ["*"], { teamId: team.id }),
    ];

    expect((await call("get")).status).toBe("done");
    for (const { token } of scoped) expect((await call("get", {}, token)).status).toBe("denied");
  });

  test("a number does not pass a threshold by being rounded", async () => {
    const { call } = await startShop({ name: "r", when: "args.amount > 500", verdict: "deny" });

    expect((await call("put", { amount: new ExactNumber("500.00000000000000000001") })).status).toBe(
      "denied",
    );
    expect((await call("put", { amount: new ExactNumber("499.99999999999999999999") })).status).toBe("done");
  });

  test("a warning goes with the result", async () => {
    const { call, firstRecord } = await startShop({ name: "r", verdict: "warn", message: "This is logged." });

    const outcome = await call("put");

    expect(outcome.result.content.map(({ text }) => text)).toEqual(["{}", "POLICY_NOTICE: This is logged."]);
    expect((await firstRecord(outcome)).verdict).toBe("warn");
  });
});

describe("changing arguments", () => {
  test("a later rule's `set` undoes no clamp or mask", async () => {
    const { call, upstream } = await startShop(
      { name: "hide", verdict: "mask", mask: ["note"] },
      { name: "bound", clamp: { amount: { max: 10 } } },
      { name: "tag", set: { note: { cel: "'Bot: ' + args.note" }, amount: { cel: "args.amount * 2" } } },
    );

    await call("put", { note: "private", amount: 50 });

    expect(upstream.calls.map((received) => received.arguments)).toEqual([{ note: "[masked]", amount: 10 }]);
  });

  test("set, clamp and mask decide what runs, and the agent is told", async () => {
    const { call, upstream } = await startShop(
      {
        name: "bound",
        clamp: { limit: { max: 100 }, "items.count": { max: 2 } },
        set: { customer: { cel: "agent.name + '!'" } },
      },
      { name: "hide", verdict: "mask", mask: ["note"] },
      { name: "sees-what-runs", when: "args.limit > 100", verdict: "deny" },
    );

    const outcome = await call("put", {
      limit: 5000,
      items: [{ count: 9 }, { count: 1 }],
      note: { to: "a@b.c", n: 7 },
    });
    await call("put", { customer: "bot!", items: [] });

    expect(upstream.calls.map((each) => each.arguments)).toEqual([
      { limit: 100, customer: "bot!", items: [{ count: 2 }, { count: 1 }], note: { to: "[masked]", n: 0 } },
      { limit: 100, customer: "bot!", items: [] },
    ]);
    expect(outcome.result.content[1].text).toMatch(
      /^ARGUMENTS_ADJUSTED: .*customer, limit, items.count, note/,
    );
  });

  test("a change alone releases no hold, and what it makes is validated again", async () => {
    const { call, upstream } = await startShop(
      { name: "bound", tools: ["app__drop"], clamp: { limit: { max: 10 } } },
      { name: "broken", tools: ["app__put"], set: { limit: 0 } },
    );

    expect((await call("drop", { limit: 50 })).status).toBe("pending");
    expect((await call("put", { limit: 5 })).code).toBe("ARGUMENTS_INVALID");
    expect(upstream.calls).toEqual([]);
  });

  test("the approver sees what will run, and is asked again if that changes", async () => {
    const rule = (max) => ({ name: "bound", clamp: { limit: { max } } });
    const { gate, call, upstream, token } = await startShop(rule(10));
    const previewOf = async (id) => (await gate.admin(`approvals/${id}`)).body.preview.arguments;
    const held = await call("drop", { limit: 50 });
    expect(await previewOf(held.approvalId)).toEqual({ limit: 10 });

    await gate.change((change) => saveRule(change, { rule: rule(20), replacing: "bound" }));
    await gate.decide(held.approvalId, "approve");

    const second = await gate.pendingApproval();
    expect(await previewOf(second.id)).toEqual({ limit: 20 });
    await gate.decide(second.id, "approve");
    await getCall(gate, token, held.id, 10);
    expect(upstream.calls).toEqual([{ name: "drop", arguments: { limit: 20 } }]);
  });
});

describe("rolling out", () => {
  test("shadow rules record what they would have done, and do nothing", async () => {
    const { call, upstream, firstRecord } = await startShop(
      { name: "strict", tools: ["app__put"], verdict: "deny", message: "No.", shadow: true },
      { name: "bound", tools: ["app__put"], clamp: { limit: { max: 1 } }, shadow: true },
      { name: "loose", tools: ["app__drop"], verdict: "allow", shadow: true },
    );

    const outcome = await call("put", { limit: 9 });

    expect(outcome.result.content).toHaveLength(1);
    expect(upstream.calls).toEqual([{ name: "put", arguments: { limit: 9 } }]);
    expect(await firstRecord(outcome)).toMatchObject({
      verdict: "allow",
      shadowVerdict: "deny",
      shadowRules: { strict: "deny", bound: "changed limit" },
    });
    expect(await firstRecord(await call("drop"))).toMatchObject({ verdict: "hold", shadowVerdict: "allow" });
  });

  test("observe mode records default holds until it runs out; rules still hold and deny", async () => {
    const { gate, agent, call, firstRecord } = await startShop(
      { name: "hold", when: "args.amount == 1", verdict: "hold" },
      { name: "deny", when: "args.amount == 2", verdict: "deny" },
    );
    await gate.change((change) => setObserveMode(change, { id: agent.id, hours: 1 }));

    expect(await firstRecord(await call("drop", { amount: 0 }))).toMatchObject({
      verdict: "allow",
      observed: ["destructive"],
    });
    expect((await call("drop", { amount: 1 })).status).toBe("pending");
    expect((await call("drop", { amount: 2 })).status).toBe("denied");
    gate.clock.advance(HOUR);
    expect((await call("drop", { amount: 0 })).status).toBe("pending");
  });

  test("a rule saved while a call is held applies before it runs", async () => {
    const { gate, call, token, upstream } = await startShop();
    const held = await call("drop");
    await addRules(gate, { name: "freeze", verdict: "deny", message: "Frozen until Monday." });

    await gate.decide(held.approvalId, "approve");

    expect(await getCall(gate, token, held.id, 10)).toMatchObject({
      code: "POLICY_DENIED",
      message: expect.stringContaining("Monday"),
    });
    expect(upstream.calls).toEqual([]);
  });

  test("a roll-back is a new version with the old rules", async () => {
    const { gate, call, firstRecord } = await startShop({ name: "no", verdict: "deny" });
    await gate.change((change) => removeRule(change, { name: "no" }));
    expect((await call("get")).status).toBe("done");

    await gate.change((change) => rollBack(change, { version: 1 }));

    expect(await firstRecord(await call("get"))).toMatchObject({ policyVersion: 3, verdict: "deny" });
  });
});
