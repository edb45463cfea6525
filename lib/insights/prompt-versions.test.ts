import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { addRules } from "@/test/policy";
import { startProxy } from "@/test/providers/scene";
import { listPromptVersions } from "./prompt-versions";

test("each system prompt is listed once, with every call that used it, also one that a budget refused", async () => {
  const { gate, post } = await startProxy();
  // Each call reserves 100 tokens and uses 12, so two fit.
  await addRules(gate, {
    name: "tokens",
    models: ["*"],
    budget: { sum: "tokens.output", limit: 120, per: "1h" },
  });

  const statuses = [];
  for (const [system, stream] of [
    ["Show your work.", false],
    ["Be brief.", true],
    ["Be brief.", false],
  ]) {
    const messages = [
      { role: "system", content: system },
      { role: "user", content: "Hi" },
    ];
    const response = await post("chat", { messages, stream, max_tokens: 100 });
    await response.text();
    statuses.push(response.status);
  }

  expect(statuses).toEqual([200, 200, 429]);
  expect(await listPromptVersions(gate.context, adminTokenActor)).toMatchObject([
    { agent: "bot", asksForReasoning: true, calls: 1 },
    { agent: "bot", asksForReasoning: false, calls: 2 },
  ]);
});
