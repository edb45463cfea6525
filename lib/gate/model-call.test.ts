import { expect, test, vi } from "vitest";
import { setPaused } from "@/lib/approvals/pause";
import { adminTokenActor } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { checkRules } from "@/lib/policy/compile-rule";
import { startGate } from "@/test/gate";
import { addTestProvider, grantModels } from "@/test/models";
import { addRules, startShop } from "@/test/policy";
import { authenticate } from "./authenticate";
import { admitModelCall } from "./model-call";
import { tryModelCall } from "./try-model-call";

const usualFacts = {
  bytes: 300,
  messages: 1,
  stream: false,
  tools: [],
  userText: "Hello",
  maxTokens: 400,
  findings: { planted: [], masked: [] },
};

/** Nothing is sent to the provider, so its address is the gate's own. */
async function withModels(gate, models = ["main/*"]) {
  await addTestProvider(gate, "main", { url: gate.url });
  const { id, token } = await gate.addAgent("writer", []);
  await grantModels(gate, id, models);
  const admit = async (model = "large", facts = {}, { context } = gate) =>
    admitModelCall(context, await authenticate(context, token), {
      provider: "main",
      model,
      facts: () => ({ ...usualFacts, ...facts }),
    });
  return { id, token, admit };
}

test("the whitelist and the pause decide at once, and rules about tools and models never cross", async () => {
  const { gate, call } = await startShop({
    name: "no-drops",
    when: "tool.effect == 'destructive'",
    verdict: "deny",
  });
  const { id, token, admit } = await withModels(gate, ["main/large*", "main/vendor/small"]);

  const facts = vi.fn();
  const caller = await authenticate(gate.context, token);
  const admission = admitModelCall(gate.context, caller, { provider: "main", model: "large-2", facts });
  expect(admission).toMatchObject({
    admitted: true,
    provider: { name: "main" },
    access: { content: "records" },
  });
  expect(facts).not.toHaveBeenCalled();
  expect(await admit("vendor/small")).toMatchObject({ admitted: true });
  expect(await admit("small")).toMatchObject({ code: "MODEL_NOT_GRANTED", httpStatus: 403 });

  await grantModels(gate, id, ["*"]);
  expect(admitModelCall(gate.context, caller, { provider: "other", model: "large", facts })).toMatchObject({
    code: "MODEL_NOT_GRANTED",
  });

  await addRules(
    gate,
    {
      name: "no-shell",
      models: ["*"],
      when: "'shell' in request.tools",
      verdict: "deny",
      message: "No shell.",
    },
    {
      name: "planted",
      models: ["*"],
      when: "size(findings.planted) > 0",
      verdict: "warn",
      message: "Noted.",
    },
    { name: "no-huge", models: ["main/huge"], verdict: "deny" },
    {
      name: "trial",
      models: ["*"],
      when: "request.userText.matches('(?i)salary')",
      verdict: "deny",
      shadow: true,
    },
  );
  expect(await admit("large", { tools: ["shell"] })).toMatchObject({
    code: "POLICY_DENIED",
    message: expect.stringContaining("No shell."),
    details: { rules: { "no-shell": "deny", planted: "not matched" } },
  });
  expect(await admit("HUGE")).toMatchObject({ code: "POLICY_DENIED" });
  expect(
    await admit("large", { userText: "My Salary", findings: { planted: ["override"], masked: [] } }),
  ).toMatchObject({
    notices: ["POLICY_NOTICE: Noted."],
    details: { verdict: "warn", shadowVerdict: "deny" },
  });
  expect(await call("get")).toMatchObject({ status: "done" });

  await gate.change((change) => setPaused(change, { scope: "everything", paused: true }));
  expect(await admit()).toMatchObject({ code: "GATE_PAUSED" });
});

test("a token budget holds across replicas, parallel calls and aborted streams", async () => {
  const gate = await startGate();
  const { admit } = await withModels(gate);
  await addRules(
    gate,
    { name: "tokens", models: ["*"], budget: { sum: "tokens.total", limit: 2000, per: "1h" } },
    { name: "rate", models: ["main/rare"], budget: { limit: 1, per: "1h" } },
  );
  const replica = await startGate({ databaseUrl: gate.databaseUrl, clock: gate.clock });
  const spent = async () =>
    Number((await gate.context.db.budgetSpend.aggregate({ _sum: { amount: true } }))._sum.amount) / 1e6;

  // Each reserves 100 tokens of input and 400 of output.
  const all = await Promise.all([...Array(10).keys()].map((n) => admit("large", {}, n % 2 ? gate : replica)));
  const [finished, aborted, unsent, overrun, ...others] = all.filter(({ admitted }) => admitted);
  expect([overrun.admitted, others]).toEqual([true, []]);
  expect(all.find(({ admitted }) => !admitted)).toMatchObject({ code: "BUDGET_EXCEEDED", httpStatus: 429 });

  await finished.reservation.settle({ input: 80, output: 20 });
  await finished.reservation.settle("unsent");
  await aborted.reservation.settle({ input: 80, output: -5 });
  await unsent.reservation.settle("unsent");
  await overrun.reservation.settle({ input: 300, output: 400 });
  expect(await spent()).toBe(100 + 480 + 700);

  const draft = {
    rule: JSON.stringify({ name: "own", models: ["*"], when: "run.subject == 'ada'", verdict: "warn" }),
  };
  const sample = {
    agent: "writer",
    model: "main/large",
    userText: "Hello",
    maxTokens: 700,
    subject: "ada",
    draft,
  };
  expect(await tryModelCall(gate.context, adminTokenActor, sample)).toMatchObject({
    verdict: "warn",
    rules: [{ outcome: "within budget" }, { outcome: "warn" }],
  });
  expect(await spent()).toBe(1280);

  expect(await admit("large", { maxTokens: undefined })).toMatchObject({ code: "BUDGET_EXCEEDED" });
  await (await admit("rare")).reservation.settle({ input: 0, output: 0 });
  expect((await admit("rare")).details.rules).toEqual({
    tokens: "within budget",
    rate: "deny (over budget)",
  });

  await gate.clock.advance(2 * HOUR);
  expect(await admit("rare")).toMatchObject({ admitted: true });
});

test.each([
  [{ models: ["*"], tools: ["*"], verdict: "deny" }, "tools"],
  [{ models: ["*"], verdict: "hold" }, "verdict"],
  [{ models: ["*"], zone: "internal" }, "zone"],
  [{ models: ["large"], verdict: "deny" }, "models"],
  [{ models: ["*"], when: "args.amount > 1", verdict: "deny" }, "when"],
  [{ when: "request.bytes > 1", verdict: "deny" }, "when"],
])("%j is refused at %s", (rule, field) => {
  expect(checkRules([{ name: "rule", ...rule }]).mistakes.map(({ path }) => path[1])).toEqual([field]);
});
