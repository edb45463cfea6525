import { expect, it, vi } from "vitest";
import { configFrom, idleInstallation } from "@/test/config";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { applyAndReview, previewConfig, warningsAbout } from "./review";

const chat = { kind: "mcp", zone: "external", url: "http://127.0.0.1:1/mcp", headers: { Key: "hunter-1" } };
const [a, b] = [
  { name: "a", verdict: "warn" },
  { name: "b", verdict: "hold" },
];
const FIRST = {
  sources: { chat },
  agents: { bot: { token: "hunter-token", tools: ["chat__*"] }, idle: {} },
  rules: [a, b],
};

it("previews exactly what it then applies, without a trace and without a secret", async () => {
  const context = await idleInstallation();
  await applyAndReview(context, await configFrom(FIRST));
  const state = () =>
    Promise.all(
      ["record", "installation", "source", "agent", "grant", "policyVersion"].map((table) =>
        context.db[table].findMany(),
      ),
    );
  const before = await state();

  const config = await configFrom({
    sources: { chat: { ...chat, zone: "trusted", headers: { Key: "hunter-2" } } },
    teams: { support: {} },
    agents: { bot: { token: "hunter-other", tools: ["chat__post"], status: "paused" } },
    rules: [{ ...b, when: "args.n > 1" }, a],
    limits: { callSeconds: 5 },
  });
  const preview = await previewConfig(context, config);
  expect(await state()).toEqual(before);
  expect(preview.differences.map(({ sign, subject, details }) => [`${sign} ${subject}`, ...details])).toEqual(
    [
      ["~ source chat", '~ zone: "external" → "trusted"', '~ headers.Key: "(hidden)", which changes'],
      ["+ team support"],
      [
        "~ agent bot",
        '~ token: "(hidden)", which changes',
        "- grant chat__*",
        "+ grant chat__post",
        '+ status: "paused"',
      ],
      ["- agent idle"],
      ["~ rule b", '+ when: "args.n > 1"'],
      ["~ order of rules", "b, a"],
      ["~ limits", "~ callSeconds: 60 → 5"],
    ],
  );

  expect(await applyAndReview(context, config)).toEqual(preview);
  expect(await previewConfig(context, config)).toEqual({ differences: [], takenOver: [], released: [] });
});

it("revokes a token for good when its agent is revoked in the file, and resumes nobody", async () => {
  const context = await idleInstallation();
  const apply = async (bot) => applyAndReview(context, await configFrom({ agents: { bot } }));
  await apply({ token: "the-first-token", status: "paused" });
  expect((await apply({ token: "the-first-token" })).differences).toEqual([]);
  await apply({ status: "revoked" });
  await expect(apply({ token: "the-first-token" })).rejects.toThrow("was revoked");
  await apply({ token: "the-second-token", status: "revoked" });
  expect(await context.db.agent.findFirst()).toMatchObject({ status: "revoked" });
});

it("takes effect on a running server, and warns of a tool that its source does not offer", async () => {
  const gate = await startGate();
  await gate.addScriptedSource("crm", [tool("query", "read")]);
  const { token } = await gate.addAgent("bot", ["crm__*"]);

  const visitor = await idleInstallation(gate.databaseUrl);
  const config = await configFrom({
    rules: [{ name: "no", tools: ["crm__query", "crm__qeury"], verdict: "deny" }],
  });
  await applyAndReview(visitor, config);
  await vi.waitUntil(async () => (await gate.call(token, "crm__query")).code === "POLICY_DENIED", {
    timeout: 10_000,
  });
  expect(await warningsAbout(visitor, config)).toEqual([
    expect.stringMatching(/crm__qeury matches nothing.*crm__query\?/),
  ]);
});
