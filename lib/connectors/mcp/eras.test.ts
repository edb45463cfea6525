import { describe, expect, test, vi } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { answered, failed, openSource, untilTestEnds } from "@/test/upstreams/harness";
import { startModernServer, startSessionServer, startSseServer } from "@/test/upstreams/sdk-http";

const overStdio = (...args: string[]) => ({
  command: [process.execPath, "test/upstreams/sdk-stdio.mjs", ...args],
});
const overHttp = async (start) => ({ url: (await untilTestEnds(start())).url });

describe.each([
  { era: "legacy", transport: "stdio", settings: () => overStdio() },
  { era: "modern", transport: "stdio", settings: () => overStdio("modern-only") },
  { era: "legacy", transport: "HTTP", settings: () => overHttp(startSessionServer) },
  { era: "modern", transport: "HTTP", settings: () => overHttp(startModernServer) },
  { era: "legacy", transport: "SSE", settings: () => overHttp(startSseServer) },
])("a $era server of the official SDK over $transport", ({ era, settings }) => {
  const open = async () => openSource(await settings());

  test("serves tools, prompts and resources, with nothing of its era in the results", async () => {
    const { connection, call } = await open();
    const offers = await connection.list();
    expect(offers.map(({ kind, name }) => `${kind} ${name}`)).toEqual(
      expect.arrayContaining(["tool era", "prompt brief", "resources resources"]),
    );
    expect(await call("era")).toEqual(answered(era));
    expect((await call("picture")).result).toEqual({
      content: [{ type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" }],
      _meta: { "example.com/mark": 1 },
    });

    const { definition } = offers.find(({ name }) => name === "route");
    for (const region of ["eu", "서울", " padded ", "", "=?base64?eA==?="]) {
      const args = { region, page: { size: 5 } };
      expect(await call("route", args, { definition })).toMatchObject({
        result: { structuredContent: args },
      });
    }

    expect((await call("brief", {}, { kind: "prompt" })).result.messages).toHaveLength(1);
    const resources = (args) => call("resources", args, { kind: "resources" });
    expect((await resources({ action: "list" })).result).toEqual({
      resources: [{ name: "readme", uri: "notes://readme" }],
    });
    expect((await resources({ action: "templates" })).result.resourceTemplates).toHaveLength(1);
    expect((await resources({ action: "read", uri: "notes://readme" })).result).toEqual({
      contents: [{ uri: "notes://readme", text: "Welcome" }],
    });
    expect(await resources({ action: "read" })).toMatchObject({ kind: "refused" });
    expect(await call("absent", {}, { kind: "prompt" })).toMatchObject({
      kind: "refused",
      error: { code: -32602, message: expect.stringContaining("absent") },
    });
  });

  test("relays progress, logs and list changes", async () => {
    const { connection, call, heard } = await open();
    const caller = { onProgress: vi.fn(), onLog: vi.fn() };
    expect(await call("chatter", {}, caller)).toEqual(answered("done"));
    expect(caller.onProgress.mock.calls).toEqual([[{ progress: 1, total: 2 }]]);
    expect(caller.onLog.mock.calls).toEqual([[{ level: "info", data: "half way" }]]);

    await connection.list();
    const changes = heard.changes;
    await call("grow");
    await expect.poll(() => heard.changes).toBeGreaterThan(changes);
    expect((await connection.list()).map(({ name }) => name)).toContain("sprout");
  });

  test("passes a cancellation on, and ends calls in flight when it closes", async () => {
    const { connection, call, heard } = await open();
    const cancellation = new AbortController();
    const cancelled = call("wait", {}, { signal: cancellation.signal });
    await expect.poll(() => call("status")).toEqual(answered("waiting"));
    cancellation.abort();
    expect(await cancelled).toMatchObject(failed("lost", "CALL_CANCELLED"));
    await expect.poll(() => call("status")).toEqual(answered("cancelled"));
    expect(await call("wait", {}, { signal: cancellation.signal })).toMatchObject(
      failed("not_sent", "CALL_CANCELLED"),
    );

    const interrupted = call("wait");
    await expect.poll(() => call("status")).toEqual(answered("waiting"));
    await connection.close();
    expect(await interrupted).toMatchObject(failed("lost", "SOURCE_UNAVAILABLE"));
    expect(await call("era")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));
    expect(heard.endings).toEqual([]);
  });

  test("puts its question to the caller, and the time-out waits for the answer", async () => {
    const { call, clock } = await open();
    const ask = vi.fn(async (questions) => {
      clock.advance(5 * MINUTE);
      await call("era");
      return { [Object.keys(questions)[0]]: { action: "accept", content: { name: "Mina" } } };
    });
    expect(await call("greet", {}, { capabilities: { elicitation: {} }, ask })).toEqual(
      answered("Hello, Mina"),
    );
    expect(Object.values(ask.mock.calls[0][0])).toMatchObject([
      { method: "elicitation/create", params: { message: "Who is there?" } },
    ]);

    const unable = await call("greet", {}, { capabilities: {}, ask });
    expect(unable.kind === "refused" || unable.result.isError).toBe(true);
    expect(ask).toHaveBeenCalledOnce();
  });
});

test.each([
  ["legacy", startSessionServer],
  ["modern", startModernServer],
])("a dropped %s change stream is opened again, and counts as a change", async (_, start) => {
  const server = await untilTestEnds(start());
  const { connection, call, heard } = await openSource({ url: server.url });
  await connection.list();
  const changes = heard.changes;

  server.cutConnections();
  await expect.poll(() => heard.changes).toBe(changes + 1);
  await call("grow");
  await expect.poll(() => heard.changes).toBe(changes + 2);

  await server.stop();
  await expect.poll(() => heard.endings).toMatchObject([{ code: "SOURCE_UNAVAILABLE" }]);
});

test("a session is deleted on close, and one that the server forgot ends the connection", async () => {
  const server = await untilTestEnds(startSessionServer());
  await (await openSource({ url: server.url })).connection.close();
  expect(server.sessions.size).toBe(0);

  const { heard } = await openSource({ url: server.url });
  for (const session of server.sessions.values()) void session.close();
  server.sessions.clear();
  await expect.poll(() => heard.endings).toEqual([undefined]);
});

test("a named transport is the only one tried", async () => {
  const { url } = await untilTestEnds(startSseServer());
  await expect(openSource({ url, transport: "http" })).rejects.toThrow("HTTP 405");
  expect(await (await openSource({ url, transport: "sse" })).call("era")).toEqual(answered("legacy"));
});

test("a cut SSE stream ends the connection and loses its calls", async () => {
  const server = await untilTestEnds(startSseServer());
  const { call, heard } = await openSource({ url: server.url });
  const waiting = call("wait");
  await expect.poll(() => call("status")).toEqual(answered("waiting"));
  server.cutConnections();
  expect(await waiting).toMatchObject(failed("lost", "SOURCE_UNAVAILABLE"));
  expect(heard.endings).toHaveLength(1);
});
