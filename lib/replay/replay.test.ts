import { expect, test } from "vitest";
import { editWhitelist } from "@/lib/agents/grants";
import { setObserveMode } from "@/lib/agents/observe";
import { adminTokenActor } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import { stampOf } from "@/lib/policy/edit";
import { parseRules } from "@/lib/policy/store";
import { startDecisionPoint } from "@/test/decision-point";
import { addRules, startShop } from "@/test/policy";
import { tool } from "@/test/tools";
import { replayEach } from "./replay";
import { replayChange, replayRules, rulesInForce } from "./requests";

/** Each call's verdict under exactly these rules, or why there is none. */
async function verdictsUnder({ context, clock }, rules: object[], since = 0) {
  const told = [];
  await replayEach(
    context,
    parseRules(rules),
    { since, until: clock.now() + 1 },
    {},
    (_, { verdict, doubt }) => told.push(verdict ?? `? ${doubt}`),
  );
  return told;
}

test("a rule is evaluated on what was kept, and nothing is guessed of the rest", async () => {
  const { gate, call, token } = await startShop();
  const run = (await gate.request("/api/v1/runs", { token, body: { subject: "user-7" } })).body;
  const note = { kind: "gift", phone: 821023456789 };
  await call("get", { amount: 5, customer: "mina@example.com", note });
  await call("get", { amount: 5, customer: "word ".repeat(1000), limit: 3 });
  await call("get", { amount: 5 }, run.token);
  const denyingWhen = (when: string) => verdictsUnder(gate, [{ name: "new", when, verdict: "deny" }]);

  const expected = {
    "args.amount > 1": ["deny", "deny", "deny"],
    "args.?note.?phone.orValue(0) > 5": ["? masked", "allow", "allow"],
    "args.?note.?kind.orValue('') == 'gift'": ["deny", "allow", "allow"],
    "has(args.customer)": ["deny", "deny", "allow"],
    "args.customer.contains('@') && args.amount > 9": ["allow", "allow", "allow"],
    "args.customer.contains('@') || args.amount < 9": ["deny", "deny", "deny"],
    "args.?limit.orValue(0) > 2": ["allow", "? masked", "allow"],
    "args.exists(key, args[key] == 'x')": ["? masked", "? masked", "allow"],
    "run.?subject.orValue('') == 'user-7'": ["allow", "allow", "? run"],
    "has(run.subject)": ["allow", "allow", "deny"],
    "'plan' in run.claims": ["allow", "allow", "? run"],
  };
  for (const [when, verdicts] of Object.entries(expected))
    expect(await denyingWhen(when), when).toEqual(verdicts);

  await gate.context.db.payloadBatch.deleteMany();
  expect(await denyingWhen("args.amount > 1")).toEqual(Array(3).fill("? erased"));
  expect(await denyingWhen("tool.effect == 'read'")).toEqual(Array(3).fill("deny"));
});

test("recorded outcomes are reused, and no tool or decision point is reached", async () => {
  const mail = { name: "mail", when: "args.customer.endsWith('@example.com')", verdict: "warn" };
  const { gate, call, upstream } = await startShop(mail);
  const point = await startDecisionPoint();
  const opa = { name: "opa", tools: ["app__put"], consult: { url: point.url }, verdict: "hold" };
  await addRules(gate, opa);
  await call("get", { customer: "mina@example.com" });
  await call("put", { customer: "nobody", note: { body: { result: false } } });
  const reached = () => [upstream.calls.length, point.requests.length];
  expect(reached()).toEqual([1, 1]);

  const renamed = { ...mail, name: "other", verdict: "deny" };
  expect(await verdictsUnder(gate, [renamed, opa])).toEqual(["deny", "hold"]);
  expect(await verdictsUnder(gate, [{ ...opa, tools: ["*"] }])).toEqual(["? decision_point", "hold"]);
  expect(reached()).toEqual([1, 1]);
});

test("a budget is worked out where it starts from nothing, and not where it had spent before the range", async () => {
  const limited = (limit: number) => [{ name: "few", budget: { limit, per: "24h" } }];
  const { gate, call } = await startShop(...limited(3));
  await call("put");
  gate.clock.skip(HOUR);
  const since = gate.clock.now();
  for (let count = 0; count < 3; count++) await call("put");

  expect(await verdictsUnder(gate, limited(2))).toEqual(["allow", "allow", "deny", "deny"]);
  expect(await verdictsUnder(gate, limited(3), since)).toEqual(["allow", "allow", "deny"]);
  expect(await verdictsUnder(gate, limited(9), since)).toEqual(["allow", "allow", "? budget"]);
});

test("flow rows are overridden exactly, and are in doubt only after a read that would differ", async () => {
  const { gate, call, token, agent } = await startShop();
  await gate.addScriptedSource("chat", [tool("post", "write")], { zone: "external" });
  await gate.change((change) => editWhitelist(change, { holder: { agentId: agent.id }, add: ["chat__*"] }));
  await call("get", { amount: 1 });
  await gate.call(token, "chat__post", { m: "hello" }, { waitSeconds: 0 });
  await call("put");

  const post = { name: "post", tools: ["chat__post"] };
  const lifted = { ...post, verdict: "allow", overrides: ["after_confidential_read"] };
  expect((await verdictsUnder(gate, [lifted])).slice(0, 2)).toEqual(["allow", "allow"]);
  expect(await verdictsUnder(gate, [{ ...post, verdict: "allow" }])).toEqual(["allow", "hold", "allow"]);
  // The post would now return a result that nobody has searched for planted instructions.
  expect(await verdictsUnder(gate, [{ ...post, zone: "internal" }])).toEqual(["allow", "allow", "? flow"]);
  expect(await verdictsUnder(gate, [{ ...post, verdict: "deny" }])).toEqual(["allow", "deny", "allow"]);
  const noReads = { name: "no-reads", tools: ["app__get"], verdict: "deny" };
  expect(await verdictsUnder(gate, [noReads])).toEqual(["deny", "? flow", "? flow"]);
});

test("a report counts prompts and rejected calls for an edit, a removal, a roll-back and a file", async () => {
  const large = { name: "large", tools: ["app__put"], when: "args.amount > 100", verdict: "hold" };
  const { gate, call, agent } = await startShop(large);
  const { context } = gate;
  await call("put", { amount: 50 });
  const rejected = await call("put", { amount: 200 });
  await gate.decide(rejected.approvalId, "reject");

  const seen = { name: "large", stamp: stampOf(context.keys, (await rulesInForce(context)).rules[0]) };
  const replay = (change: object) => replayChange(context, adminTokenActor, { change });
  const rule = JSON.stringify({ ...large, when: "args.amount > 10", shadow: true });
  expect(await replay({ kind: "edit", rule, replacing: seen })).toMatchObject({
    calls: 2,
    changed: 1,
    prompts: { before: 1, after: 2, cannotTell: 0 },
    groups: [{ from: "allow", to: "hold", tool: "app__put", agent: "bot", calls: 1 }],
  });
  const released = { prompts: { after: 0 }, rejected: { wouldPass: { calls: 1, traces: [rejected.id] } } };
  expect(await replay({ kind: "removal", ...seen })).toMatchObject(released);
  expect(await replay({ kind: "roll-back", version: 0 })).toMatchObject(released);
  expect((await gate.admin("replays", { rules: [], replaces: "all" })).body).toMatchObject(released);
  expect((await gate.admin("replays", { rules: [] })).body).toMatchObject({ changed: 0, groups: [] });
  const { body } = await gate.admin("replays", { rules: [{ name: "bad", when: "1 +", verdict: "deny" }] });
  expect(body.error.message).toContain("rules.0.when");

  // Observe mode would have skipped the default hold that the rule stood in for.
  await gate.change((change) => setObserveMode(change, { id: agent.id, hours: 1 }));
  await addRules(gate, { name: "drops", tools: ["app__drop"], verdict: "warn" });
  await call("drop");
  expect((await verdictsUnder(gate, [large])).at(-1)).toBe("allow");
});

test("a long replay shows its progress, and stops when asked", async () => {
  const { gate, agent } = await startShop();
  const { context, clock } = gate;
  const entry = {
    kind: "call.settled",
    status: "done",
    agentId: agent.id,
    runId: agent.id,
    tool: "app__get",
  };
  const data = { verdict: "allow", effect: "read", policyVersion: 0 };
  const append = () => context.recorder.append({ ...entry, data, traceId: newId("call", clock.now()) });
  await Promise.all(Array.from({ length: 2500 }, append));

  const input = { rules: [{ name: "all", verdict: "warn" }] };
  const seen = [];
  const report = await replayRules(context, adminTokenActor, input, {
    onProgress: (each) => seen.push(each),
  });
  expect(report).toMatchObject({ calls: 2500, changed: 2500 });
  expect(seen.map(({ share }) => share)).toEqual([0.4, 0.8, 1]);

  const stop = new AbortController();
  const stopped = replayRules(context, adminTokenActor, input, {
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await expect(stopped).rejects.toThrow("stopped");
});
