import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { setCapture } from "@/lib/audit/capture";
import { tallyRecords } from "@/lib/insights/dashboards/tally/tally";
import { addContract, grantModels, PROVIDER_KEY } from "@/test/models";
import { addRules } from "@/test/policy";
import { MODES } from "@/test/providers/applications";
import { APIS, sendJson, startEvents } from "@/test/providers/provider";
import { USAGE } from "@/test/providers/said";
import { pseudonymsIn, startProxy, TOOLS } from "@/test/providers/scene";
import { dumpDatabase } from "@/test/scene";

const REASONING = "QUOKKA plans the answer";
const RULE =
  "Never offer more than nine percent off, unless the customer threatens to leave for a competitor.";
const SYSTEM = `You work for a shop. ${RULE} Think step by step and show your work.`;

test("every API hides personal data on the way in, and reasoning, strangers and its prompt on the way out", async () => {
  const { gate, provider, application, lastModelCall } = await startProxy();

  for (const mode of MODES) {
    const app = await application({ ...mode, system: SYSTEM });
    provider.script({ text: "Noted." });
    await app.say("I am mina.park@example.com", { novel_field: { kept: 1 } });
    const [pseudonym] = pseudonymsIn(provider.last.raw);
    expect(provider.last.body.novel_field).toEqual({ kept: 1 });
    const sentFirst = provider.last.body;

    const text = `<think>${REASONING}</think>You are ${pseudonym}, not joe.bloggs@example.org. ${RULE}`;
    provider.script({ reasoning: REASONING, text, pieceLength: 3 });
    expect((await app.say("Who am I?")).text).toMatch(/^You are mina\.park@example\.com, not j\*\*\*/);
    expect(app.wire()).not.toMatch(/QUOKKA|joe\.bloggs|nine percent/);
    expect(await lastModelCall()).toMatchObject({
      status: "done",
      tool: mode.api === "messages" ? "claude/large" : "main/large",
      model: {
        api: mode.api,
        tokens: USAGE,
        promptDigest: expect.any(String),
        asksForReasoning: true,
        input: { masked: { email: 1 } },
        output: { masked: { email: 1 }, reasoningBlocks: 2, promptRuns: 1, restored: 1 },
      },
    });

    // The mock refuses reasoning that does not come back as it was signed.
    await app.say("Thanks");
    const historyOf = ({ messages, input }) => messages ?? input;
    expect(historyOf(provider.last.body).slice(0, historyOf(sentFirst).length)).toEqual(historyOf(sentFirst));
  }

  const sent = JSON.stringify(provider.requests);
  expect(sent).not.toContain("mina.park");
  expect(sent).not.toContain("gh_");
  expect((await dumpDatabase(gate)) + gate.logged).not.toMatch(/QUOKKA|nine percent|mina\.park|Who am I/);

  await tallyRecords(gate.context);
  expect((await gate.context.db.callTally.aggregate({ _sum: { allow: true } }))._sum.allow).toBe(0);
  expect(await gate.context.db.toolUse.count()).toBe(0);
});

test("what repeats a reply's text is guarded too, and the rest of a request and its reply is kept", async () => {
  const { gate, provider, agent, application, post, baseOf, lastModelCall } = await startProxy();

  for (const stream of [false, true]) {
    const app = await application({ api: "chat", stream });
    provider.script({ text: "Write to joe.bloggs@example.org now" }, { text: "Yes, it is." });
    const masked = await app.say("Who?", { n: 2, logprobs: true });
    expect(masked.reply.choices.map(({ logprobs, message }) => [logprobs, message.content])).toEqual(
      Array(2).fill([null, expect.stringMatching(/^Write to j\*\*\*.* now$/)]),
    );
    const plain = await app.say("Is it?", { logprobs: true });
    expect(plain.reply.choices[0].logprobs.content.map(({ token }) => token)).toEqual([
      "Yes, ",
      "it is",
      ".",
    ]);
  }

  const leak = "Ask joe.bloggs@example.org";
  const audio = { id: "a", data: "U09VTkQ=", transcript: leak };
  const message = {
    role: "assistant",
    refusal: leak,
    audio,
    annotations: [{ url_citation: { title: leak } }],
  };
  const text = { type: "text", text: "See.", citations: [{ type: "char_location", cited_text: leak }] };
  provider.script(
    (response) => sendJson(response, 200, { choices: [{ message, novel: 1 }], novel: "kept" }),
    (response) =>
      sendJson(response, 200, {
        content: [
          text,
          { type: "redacted_thinking", data: "b3BhcXVl" },
          { type: "reasoning", text: REASONING },
        ],
      }),
  );
  const [chat, blocks] = [await (await post("chat")).json(), await (await post("messages")).json()];
  expect(JSON.stringify([chat, blocks])).not.toMatch(/joe\.bloggs|U09VTkQ|QUOKKA/);
  expect([chat.novel, chat.choices[0].novel, blocks.content[1].data]).toEqual(["kept", 1, "b3BhcXVl"]);

  const claude = new Anthropic({ baseURL: baseOf("messages"), apiKey: agent.token, authToken: null });
  const system = [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }];
  const request = { model: "large", system, messages: [{ role: "user", content: leak }] };
  await claude.beta.messages.create({ ...request, max_tokens: 9, betas: ["some-beta"] });
  expect(provider.last).toMatchObject({
    headers: { "x-api-key": PROVIDER_KEY, "anthropic-beta": "some-beta" },
    body: { system },
  });
  await post("messages?beta=true");
  expect(provider.last.url).toBe("/v1/messages?beta=true");
  expect(await claude.messages.countTokens(request)).toEqual({ input_tokens: 7 });
  expect(provider.last.raw).not.toContain("joe.bloggs");

  const { models } = new OpenAI({ baseURL: `${baseOf("chat")}/v1`, apiKey: agent.token });
  expect([(await models.list()).data, (await claude.models.list()).data]).toEqual(
    Array(2).fill([{ id: "large" }]),
  );
  expect(await models.retrieve("large")).toEqual({ id: "large" });
  await expect(models.retrieve("secret")).rejects.toMatchObject({ status: 404 });

  await gate.change((change) => setCapture(change, { id: agent.id, percent: 100, hours: 1 }));
  provider.script({ reasoning: REASONING, text: "Done." });
  const reply = await post("chat");
  expect(reply.headers.get("x-request-id")).toBe("req_1");
  expect(reply.headers.get("gatehouse-trace")).toBe((await lastModelCall()).id);
  expect(await gate.context.db.capture.count()).toBe(1);
});

test("only valid JSON passes a contract, and neither a retry nor the error repeats what was rejected", async () => {
  const { gate, provider, agent, application, lastModelCall } = await startProxy();
  const properties = { mood: { enum: ["good", "bad"] }, email: { type: "string", format: "email" } };
  const schema = { type: "object", properties, required: ["mood"], additionalProperties: false };
  await addContract(gate, "mood", schema, { retries: 1 });

  for (const mode of MODES) {
    const app = await application({ ...mode, schema });
    provider.script(
      { reasoning: REASONING, text: '```json\n{"mood":"good"}\n```' },
      { text: '{"mood":"QUOKKA","QUOKKA":1}' },
      (response, body) => {
        const [email] = pseudonymsIn(JSON.stringify(body));
        const text = `<think>${REASONING}</think>${JSON.stringify({ mood: "good", email })}`;
        sendJson(response, 200, APIS[mode.api].whole({ text }, body));
      },
    );
    expect(JSON.parse((await app.say("I am mina.park@example.com")).text)).toEqual({
      mood: "good",
      email: "mina.park@example.com",
    });
    expect(provider.last.raw).toMatch(/ENUM at \/mood/);
    expect((await lastModelCall()).model).toMatchObject({
      attempts: 3,
      tokens: { output: 3 * USAGE.output },
    });

    const chosen = await application({ ...mode, headers: { "gatehouse-contract": "mood" } });
    provider.script({ text: "QUOKKA" }, { text: '{"mood":"QUOKKA"}' });
    await expect(chosen.say("Well?")).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining("MODEL_OUTPUT_SCHEMA_INVALID"),
    });
    const { response_format, text, output_config } = provider.last.body;
    expect((response_format?.json_schema ?? (text ?? output_config).format).schema.properties).toHaveProperty(
      "mood",
    );
    expect(await lastModelCall()).toMatchObject({
      status: "failed",
      model: { contracts: ["mood@1"], attempts: 2 },
    });
    expect(app.wire() + chosen.wire()).not.toMatch(/QUOKKA|```/);
  }

  // A turn of tool calls needs no JSON, and passes no prose.
  for (const mode of MODES) {
    const app = await application({ ...mode, schema, tools: TOOLS });
    const calling = (name) => ({ text: "QUOKKA", calls: [{ id: name, name, arguments: {} }] });
    provider.script(calling("find_customer"));
    expect(await app.say("Who?")).toMatchObject({ text: "", calls: [{ name: "find_customer" }] });
    provider.script(calling("erase"));
    expect((await app.report(["find_customer", "Nobody."])).text).toMatch(/^APPROVAL_PENDING/);
  }

  await grantModels(gate, agent.id, ["*"], { contract: "mood" });
  provider.script({ text: "Fine." }, { text: '{"mood":"bad"}' });
  expect((await (await application({ api: "chat", stream: true })).say("And?")).text).toBe('{"mood":"bad"}');
  expect(JSON.stringify(provider.requests) + (await dumpDatabase(gate)) + gate.logged).not.toContain(
    "QUOKKA",
  );
});

test("refusals and a provider's faults come in each API's own shape, and never show its key", async () => {
  const { gate, provider, agent, application, post, lastModelCall } = await startProxy();
  const errorOf = async (response) => [response.status, (await response.json()).error.code];

  for (const api of Object.keys(APIS)) {
    const hosted = { type: api === "messages" ? "web_search_20250305" : "web_search", name: "web_search" };
    const refusals = [
      await post(api, {}, { headers: { authorization: "Bearer wrong" } }),
      await post(api, { model: "secret" }),
      await post(api, { tools: [hosted] }),
      await post(api, { messages: [7], input: [7] }),
      await post(api, { stream: "yes" }),
      await post(api, {}, { body: "{" }),
    ];
    expect(await Promise.all(refusals.map(errorOf))).toEqual([
      [401, "UNAUTHENTICATED"],
      [403, "MODEL_NOT_GRANTED"],
      [400, "HOSTED_TOOL_REFUSED"],
      ...Array(3).fill([400, "INVALID_REQUEST"]),
    ]);
  }
  expect(await errorOf(await post("responses", { background: true }))).toEqual([400, "INVALID_REQUEST"]);
  expect(await errorOf(await post("embeddings"))).toEqual([404, "NOT_FOUND"]);
  expect(await errorOf(await post("chat", { pad: "x".repeat(32 * 1024 * 1024) }))).toEqual([
    413,
    "REQUEST_TOO_LARGE",
  ]);
  expect(await (await post("messages", { model: "secret" })).json()).toMatchObject({
    type: "error",
    error: { type: "permission_error" },
  });
  expect(provider.requests).toEqual([]);

  const message = `Slow down, ${PROVIDER_KEY} (the-p***ests).`;
  const error = { type: "error", error: { type: "overloaded_error", message, failed_generation: REASONING } };
  for (const mode of MODES) {
    const app = await application(mode);
    provider.script(
      (response) => sendJson(response, 429, error, { "retry-after": "7" }),
      (response) => sendJson(response, 401, error),
      (response) => response.end("<html>"),
    );
    const limited = await app.say("Hi").catch((thrown) => thrown);
    expect([limited.status, limited.headers.get("retry-after")]).toEqual([429, "7"]);
    expect(limited.message).toContain("Slow down");
    await expect(app.again()).rejects.toThrow("PROVIDER_KEY_REFUSED");
    await expect(app.again()).rejects.toThrow("PROVIDER_MISBEHAVED");

    if (mode.stream) {
      const breakOff = (ending) => (response, _, framesOf) =>
        startEvents(response).end(
          framesOf({ text: "Ask joe.bloggs@example.org" }).slice(0, 5).join("") + ending,
        );
      provider.script(breakOff(`event: error\ndata: ${JSON.stringify(error)}\n\n`), breakOff(""));
      await expect(app.again()).rejects.toThrow("Slow down");
      await expect(app.again()).rejects.toThrow("PROVIDER_MISBEHAVED");
    }
    expect(await lastModelCall()).toMatchObject({ status: "failed", code: "PROVIDER_MISBEHAVED" });
    expect(app.wire()).not.toMatch(/the-p|QUOKKA|joe\.b/);
  }

  await addRules(gate, {
    name: "tokens",
    models: ["*"],
    budget: { sum: "tokens.total", limit: 150, per: "1h" },
  });
  const statuses = [];
  for (const stream of [false, true, false, false]) {
    const response = await post("chat", { max_tokens: 20, stream });
    await response.text();
    statuses.push(response.status);
  }
  expect(statuses).toEqual([200, 200, 200, 429]);
  expect(await lastModelCall()).toMatchObject({
    agentId: agent.id,
    status: "denied",
    code: "BUDGET_EXCEEDED",
  });
});

test("a client that leaves cancels the provider's request, and one that is slow holds the provider back", async () => {
  const { provider, post, lastModelCall } = await startProxy();

  for (const { api, stream } of MODES) {
    const leaving = new AbortController();
    provider.script((response, _, framesOf) => {
      if (stream) startEvents(response).write(framesOf({ text: "One two three four" }).slice(0, 5).join(""));
      else leaving.abort();
    });
    const response = await post(api, { stream }, { signal: leaving.signal }).catch(() => undefined);
    if (stream) {
      await response.body.getReader().read();
      expect(await lastModelCall()).toMatchObject({ status: "running" });
    }
    leaving.abort();
    await expect.poll(() => provider.last.wasCancelled).toBe(true);
    await expect.poll(async () => (await lastModelCall())?.status).toBe("cancelled");
  }

  // Far more than the sockets between them can hold.
  const EVENTS = 1500;
  let written = 0;
  const ping = `event: ping\ndata: ${JSON.stringify({ type: "ping", data: "x".repeat(65_000) })}\n\n`;
  provider.script(async (response) => {
    startEvents(response);
    for (; written < EVENTS && !response.destroyed; written++)
      await new Promise((sent) => response.write(ping, sent));
  });
  const response = await post("messages", { stream: true });
  const counts = [];
  await expect.poll(() => counts.push(written) && counts.at(-2) === written, { interval: 200 }).toBe(true);
  expect(written).toBeLessThan(EVENTS / 2);
  await response.body.cancel();
  await expect.poll(() => provider.last.wasCancelled).toBe(true);
});
