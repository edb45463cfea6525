import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { reviewRule } from "./review";

test("a rule is reviewed while it is still unfinished", async () => {
  const properties = { amount: { type: "number" }, note: { type: "string" } };
  const { gate } = await startScene([
    tool("pay", "write", { inputSchema: { type: "object", properties, required: ["amount"] } }),
    tool("drop", "destructive"),
  ]);
  const review = (rule) => reviewRule(gate.context, adminTokenActor, { rule: JSON.stringify(rule) });

  expect((await review({ when: "agent.nme == 'x'", budget: { sum: "1 +" } })).mistakes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ path: ["name"] }),
      { path: ["when"], message: "No such key: nme", start: 6, end: 9 },
      expect.objectContaining({ path: ["budget", "sum"], start: 3 }),
    ]),
  );

  const tools = ["app__pay"];
  const cases = [
    [{ tools, when: "args.amount > 1", verdict: "allow" }],
    [{ tools, when: "has(args.note) && args.note == 'x'" }],
    [{ tools, when: "'note' in args && args['note'] == 'x' || args.?note.hasValue()" }],
    [{ verdict: "hold" }],
    [{ verdict: "warn", budget: { limit: 1, per: "1m" } }],
    [{ verdict: "warn" }, /releases destructive calls.* app__drop will run with no approval/],
    [{ when: "args.amount > 1" }, /args.amount is not an argument of app__drop. A call without it is denied/],
    [{ tools, budget: { by: "args.note" } }, /args.note may be left out of app__pay/],
    [{ tools, when: "has(args.amuont)" }, /None of these tools declares args.amuont/],
    [{ tools, clamp: { limit: { max: 1 } } }, /declares the argument limit/],
    [{ tools, when: "run.subject == 'x'" }, /no subject is denied/],
    [{ tools, when: "facts.url.private" }, /marked as url/],
    [{ tools, zone: "internal" }, /internal already/],
    [{ tools, zone: "trusted" }],
    [{ tools, content: "public" }, /from app__pay reaches the agent unmasked, and may be sent anywhere/],
    [{ tools, verdict: "allow", overrides: ["secret", "carries_mask"] }, /lifts a refusal \(secret\)/],
    [{ tools, verdict: "hold", overrides: ["secret"] }],
    [{ agents: ["nobody"] }, /the agent nobody, which does not exist/],
  ];
  for (const [rule, ...expected] of cases) {
    const messages = (await review(rule)).warnings.map(({ message }) => message);
    expect(messages, JSON.stringify(rule)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  }
});
