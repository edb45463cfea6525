import { expect, test } from "vitest";
import { setObserveMode } from "@/lib/agents/observe";
import { adminTokenActor } from "@/lib/core/actor";
import { startShop } from "@/test/policy";
import { tryCall } from "./try-call";

async function startTester(...rules) {
  const shop = await startShop(...rules);
  const explain = (name, args = {}, rest = {}) =>
    tryCall(shop.gate.context, adminTokenActor, {
      agent: "bot",
      tool: `app__${name}`,
      arguments: JSON.stringify(args),
      ...rest,
    });
  return { ...shop, explain };
}

test("it names the step that settles a call, and says exactly what the agent is told", async () => {
  const { call, explain } = await startTester({
    name: "big",
    tools: ["app__put"],
    when: "args.amount > 5",
    verdict: "hold",
    message: "Wait.",
  });
  const cases = [
    ["nothing", {}, "deny", "grant"],
    ["put", { amount: "x" }, "deny", "schema"],
    ["put", {}, "deny", "rule"],
    ["put", { amount: 6 }, "hold", "rule"],
    ["put", { amount: 5 }, "allow", "default"],
    ["drop", {}, "hold", "default"],
  ];
  for (const [name, args, verdict, settledBy] of cases) {
    const explanation = await explain(name, args);
    const { code, message } = await call(name, args);
    expect(explanation).toMatchObject({ verdict, settledBy, told: { code, message } });
  }
  expect((await explain("put")).rules).toMatchObject([{ name: "big", failure: "No such key: amount" }]);
});

test("it shows changes, budgets, shadows and observe mode, and leaves nothing behind", async () => {
  const { gate, agent, call, explain } = await startTester(
    { name: "pages", clamp: { limit: { max: 10 } } },
    { name: "spend", budget: { sum: "args.amount", limit: 100, per: "1h" } },
    { name: "next", verdict: "deny", shadow: true },
  );
  await call("put", { amount: 30.5 });
  await gate.change((change) => setObserveMode(change, { id: agent.id, hours: 1 }));
  const counts = () => Promise.all([gate.context.db.record.count(), gate.context.db.budgetSpend.findMany()]);
  const before = await counts();

  const explanation = await explain("drop", { amount: 7, limit: 99 });
  expect(explanation).toMatchObject({
    verdict: "allow",
    effect: { value: "destructive", from: "tool" },
    changed: ["limit"],
    observed: ["destructive"],
    shadowVerdict: "deny",
    told: { notices: [expect.stringMatching(/^ARGUMENTS_ADJUSTED/)] },
  });
  expect(JSON.parse(explanation.arguments)).toEqual({ amount: 7, limit: 10 });
  expect(explanation.rules[1].budget).toEqual({ amount: 7, spent: 30.5, limit: 100, per: "1h" });
  expect(await counts()).toEqual(before);
});

test("an unsaved rule is in force for the test alone", async () => {
  const { call, explain } = await startTester();
  const draft = {
    rule: JSON.stringify({ name: "vip", when: "run.claims.vip && run.subject == 'ann'", verdict: "deny" }),
  };
  const explanation = await explain("get", {}, { draft, subject: "ann", claims: '{"vip":true}' });
  expect(explanation).toMatchObject({ decidingRules: ["vip"], rules: [{ outcome: "deny" }] });
  expect((await call("get")).status).toBe("done");
  await expect(explain("get", {}, { arguments: "{" })).rejects.toThrow(/^arguments: Invalid JSON/);
});
