import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveJson } from "@/lib/demo/serve-json";
import { startGate } from "@/test/gate";
import { addTestProvider, grantModels } from "@/test/models";
import { addViewer } from "@/test/people";
import { tool } from "@/test/tools";
import { answerMessage } from "./chat";
import { DEFAULT_PROMPT, MOST_STEPS, recentHistory } from "./defaults";
import { listPlaygroundAgents } from "./setup";

/** A move is the answer, or `[tool, arguments]`. */
const replies = {
  openai(move) {
    const call = {
      id: "c1",
      type: "function",
      function: { name: move[0], arguments: JSON.stringify(move[1]) },
    };
    const message = typeof move === "string" ? { content: move } : { content: null, tool_calls: [call] };
    return { choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason: "stop" }] };
  },
  anthropic(move) {
    const thinking = { type: "thinking", thinking: "a private thought", signature: "signed" };
    const block =
      typeof move === "string"
        ? { type: "text", text: move }
        : { type: "tool_use", id: "c1", name: move[0], input: move[1] };
    return { type: "message", role: "assistant", content: [thinking, block], stop_reason: "end_turn" };
  },
};

async function openPlayground(api) {
  const gate = await startGate();
  const shop = await gate.addScriptedSource("shop", [
    tool("find", "read", { run: () => '{"phone": "010-1234-5678"}' }),
    tool("wipe", "destructive"),
  ]);
  const agent = await gate.addAgent("bot", ["shop__*"]);
  const { actor } = await addViewer(gate, "admin");

  const requests = [];
  let moves = [];
  const provider = await serveJson(async (request) => {
    requests.push(JSON.stringify(await json(request)));
    const move = moves.length > 1 ? moves.shift() : moves[0];
    if (!move) return [400, { error: { message: "No such model." } }];
    return [200, replies[api](typeof move === "function" ? move(requests.at(-1)) : move)];
  });
  onTestFinished(provider.stop);
  await addTestProvider(gate, "main", { api, url: `${provider.url}/v1` });
  await grantModels(gate, agent.id, ["main/small"]);

  function send(text, script, fields = {}) {
    moves = script;
    const events = [];
    const stopper = new AbortController();
    const input = {
      chat: "1",
      agentId: agent.id,
      provider: "main",
      model: "small",
      system: DEFAULT_PROMPT,
      text,
    };
    const listener = { signal: stopper.signal, tell: (event) => events.push(event) };
    const ending = answerMessage(gate.context, actor, { ...input, ...fields }, listener);
    const all = (name) => events.flatMap((event) => event[name] ?? []);
    const held = () => vi.waitUntil(() => all("step").find(({ status }) => status === "pending"), 20_000);
    return { ending, all, held, stop: () => stopper.abort() };
  }
  return { gate, shop, agent, actor, requests, send };
}

test.each(["openai", "anthropic"])(
  "the loop looks up, waits for an approval and answers: %s",
  async (api) => {
    const { gate, shop, agent, actor, requests, send } = await openPlayground(api);
    const pseudonymIn = (request) => /pii_\w{16}@masked\.invalid/.exec(request)[0];
    const chat = send("Erase jane@example.com, quokka", [
      (request) => ["shop__find", { m: pseudonymIn(request) }],
      ["shop__wipe", {}],
      (request) => `<think>hm</think>Erased ${pseudonymIn(request)}, wombat`,
    ]);
    const { approvalId, traceId } = await chat.held();
    expect((await gate.admin(`traces/${traceId}`)).body.records[0].triedBy).toBe(actor.id);
    expect(shop.calls).toEqual([{ name: "find", arguments: { m: "jane@example.com" } }]);
    await gate.decide(approvalId, "approve");

    expect(await chat.ending).toEqual({ ranOutOfSteps: false });
    expect(chat.all("said")).toEqual(["Erased jane@example.com, wombat"]);
    const steps = [...new Map(chat.all("step").map((step) => [step.number, step])).values()];
    expect(steps.filter(({ kind }) => kind === "tool")).toMatchObject([
      { name: "shop__find", status: "done", verdict: "allow", inspection: { masked: { phone: 1 } } },
      { name: "shop__wipe", status: "done", verdict: "hold", approvalId },
    ]);
    expect(steps.at(-1).notes).toContain("1 value of yours restored");

    await send("And now?", ["Nothing."], { history: chat.all("history") }).ending;
    expect(requests.at(-1)).toMatch(/010-\*{4}-5678.*wombat.*And now/);
    expect(requests.at(-1).includes("a private thought")).toBe(api === "anthropic");
    expect(requests.join()).not.toMatch(/jane@|1234-5678|gatehouse__wait/);
    expect(chat.all("history").join()).not.toContain("a private thought");

    const records = await gate.context.db.record.findMany({ where: { traceId: { not: null } } });
    expect(records.map(({ runId }) => runId)).not.toContain(agent.id);
    expect(JSON.stringify([records.map(({ data }) => data), gate.logged])).not.toMatch(/quokka|wombat|jane@/);
  },
);

test("it can be stopped, is bounded, says why a model failed, and is for admins", async () => {
  const { gate, shop, agent, actor, requests, send } = await openPlayground("openai");
  const stopped = send("Wipe it", [["shop__wipe", {}]]);
  const { approvalId } = await stopped.held();
  stopped.stop();
  await stopped.ending;
  expect((await gate.admin(`approvals/${approvalId}`)).body.status).toBe("cancelled");
  expect([shop.calls.length, requests.length]).toEqual([0, 1]);

  expect(await send("Go on", [["shop__find", {}]]).ending).toEqual({ ranOutOfSteps: true });
  expect(shop.calls).toHaveLength(MOST_STEPS);
  expect((await send("Hello", []).ending).failure).toContain("No such model.");
  expect((await send("Hello", ["Hi"], { model: "large" }).ending).failure).toMatch(/^MODEL_NOT_GRANTED/);

  expect((await listPlaygroundAgents(gate.context, actor)).agents).toEqual([
    { id: agent.id, name: "bot", tools: 2, leftOut: 0, providers: [{ name: "main", models: ["small"] }] },
  ]);
  const approver = { ...actor, role: "approver" };
  await expect(answerMessage(gate.context, approver, {}, undefined)).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});

test("history is dropped by whole turns, and the last one always stays", () => {
  const turns = Array.from({ length: 12 }, (_, turn) => [`${turn}a`, `${turn}b`]);
  expect(recentHistory(turns).slice(0, 2)).toEqual(["2a", "2b"]);
  const long = "x".repeat(300_000);
  expect(recentHistory([...turns, ["a", long]])).toEqual(["a", long]);
});
