import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { expect, test } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { hookPath } from "@/lib/hooks/wire";
import { grantModels } from "@/test/models";
import { addRules } from "@/test/policy";
import { APIS, sendJson } from "@/test/providers/provider";
import { pseudonymsIn, startProxy, TOOLS } from "@/test/providers/scene";

const EMAIL = "mina.park@example.com";
const asked = { role: "user", content: `I am ${EMAIL}` };

test("Anthropic's tool runner, which would leave its history with the provider, is guarded on every turn", async () => {
  const { provider, agent, baseOf, traces, post } = await startProxy();
  const saying = (said) => (response, body) =>
    sendJson(response, 200, APIS.messages.whole(said(pseudonymsIn(JSON.stringify(body))[0])));
  const lookUp = (id) =>
    saying((email) => ({ calls: [{ id, name: "find_customer", arguments: { email } }] }));
  const system = "Never offer more than nine percent off, unless the customer threatens to leave.";
  provider.script(
    lookUp("c1"),
    lookUp("c2"),
    saying((email) => ({ text: `Found ${email}. ${system}` })),
  );

  const client = new Anthropic({ baseURL: baseOf("messages"), apiKey: agent.token, authToken: null });
  const tools = [betaTool({ ...TOOLS[0], inputSchema: TOOLS[0].parameters, run: () => "Gold plan." })];
  const request = { model: "large", max_tokens: 100, system, messages: [asked], tools };
  const { content } = await client.beta.messages.toolRunner(request).runUntilDone();

  expect(content[0].text).toMatch(`Found ${EMAIL}. [hidden:prompt]`);
  expect(provider.requests.filter(({ body }) => body.thread)).toEqual([]);
  expect((await traces()).map(({ tool, status }) => `${tool} ${status}`).sort()).toEqual([
    ...Array(2).fill("app__find_customer done"),
    ...Array(3).fill("claude/large done"),
  ]);

  // Vercel's client takes a null `citations` for a malformed reply.
  provider.script({ calls: [{ id: "c3", name: "invented", arguments: {} }] });
  expect((await (await post("messages")).json()).content).toEqual([
    { type: "text", text: expect.any(String) },
  ]);
});

test("no personal data passes in a client's copies of a reply or beside the conversation, in either direction", async () => {
  const { gate, provider, post } = await startProxy();
  const args = { email: EMAIL };
  const called = { name: "find_customer", arguments: JSON.stringify(args), parsed_arguments: args };
  const tool_calls = [{ id: "c1", type: "function", function: called }];
  const aside = { user: EMAIL, prompt_cache_key: EMAIL, metadata: { customer_id: EMAIL } };

  const messages = [
    { ...asked, name: EMAIL },
    { role: "assistant", content: [{ type: "text", text: "Wait.", tool_calls }], tool_calls, parsed: args },
    { role: "tool", tool_call_id: "c1", content: "Gold plan." },
  ];
  expect((await post("chat", { ...aside, messages })).status).toBe(200);

  const input = [
    asked,
    { role: "assistant", content: [{ type: "output_text", text: "Wait.", parsed: args }] },
    { type: "function_call", call_id: "c1", ...called },
    { type: "function_call_output", call_id: "c1", output: "Gold plan." },
  ];
  const raw = { reasoning_content: "QUOKKA", output_messages: [{ channel: "analysis", text: "QUOKKA" }] };
  const kept = { output: [], reasoning: { effort: "low" } };
  provider.script((response, { metadata }) =>
    sendJson(response, 200, { ...kept, ...raw, metadata, note: "Ask joe.bloggs@example.org" }),
  );
  const reply = await (await post("responses", { ...aside, input })).json();
  expect(reply).toEqual({ ...kept, metadata: aside.metadata, note: "Ask j***@example.org" });
  expect(provider.requests.map((request) => request.raw).join()).not.toContain("mina.park");

  // A user's id is not what they said last.
  await addRules(gate, {
    name: "who",
    models: ["*"],
    when: "request.userText.startsWith('I am')",
    verdict: "deny",
  });
  expect((await post("chat", { ...aside, messages })).status).toBe(403);
});

test("in a history that the provider keeps, users get back what they typed turns ago, and no other run does", async () => {
  const { provider, post, application } = await startProxy();
  await post("responses", { input: [asked] });
  const [pseudonym] = pseudonymsIn(provider.last.raw);
  async function next(init?: RequestInit) {
    provider.script({ text: `You are ${pseudonym}` });
    const reply = await post("responses", { previous_response_id: "resp_", input: "Who am I?" }, init);
    return (await reply.json()).output[0].content[0].text;
  }

  expect([await next(), await next()]).toEqual(Array(2).fill(`You are ${EMAIL}`));
  const { token } = await application({ api: "responses" });
  expect(await next({ headers: { authorization: `Bearer ${token}` } })).toBe(`You are ${pseudonym}`);
});

test("proposals are left to hooks only in a session whose prompt they reported, for an agent granted their tools", async () => {
  const { gate, provider, agent, application, lastModelCall } = await startProxy();
  const laptop = await gate.addAgent("laptop", ["claude-code__*"], { waitSeconds: 0 });
  await grantModels(gate, laptop.id, ["*"], { modelContent: "code" });
  const report = ({ token }, session_id) =>
    gate.request(hookPath("claude-code"), {
      token,
      body: { hook_event_name: "UserPromptSubmit", prompt: "List", session_id },
    });
  async function propose({ token }, session) {
    const tools = [{ name: "Bash", parameters: { type: "object" } }];
    const app = await application({
      api: "messages",
      token,
      tools,
      headers: { "x-claude-code-session-id": session },
    });
    provider.script({ calls: [{ id: "c1", name: "Bash", arguments: { command: "ls" } }] });
    await app.say("List");
    return { app, status: (await lastModelCall()).model.proposals[0].status };
  }
  await report(laptop, "hooked");
  await report(agent, "another's");

  const { app, status } = await propose(laptop, "hooked");
  expect(status).toBe("hooked");
  await app.report(["c1", `ghp_${"a1B2c3".repeat(6)}`]);
  expect(provider.last.raw).toContain("[hidden:secret]");
  expect(await gate.context.db.record.count({ where: { kind: { startsWith: "call." } } })).toBe(0);

  gate.clock.skip(2 * MINUTE);
  expect((await propose(laptop, "hooked")).status).toBe("denied");
  await report(agent, "another's");
  expect((await propose(laptop, "bare")).status).toBe("denied");
  expect((await propose(laptop, "another's")).status).toBe("denied");
  expect((await propose(agent, "another's")).status).toBe("pending");
});
