import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { configFrom } from "@/test/config";
import { CLIENT_KINDS, textOf } from "@/test/mcp-clients";
import { connect, responseTo, wire } from "@/test/mcp-scene";
import { eventually, startScene } from "@/test/scene";
import { latch, tool } from "@/test/tools";

const outputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };

describe.each(CLIENT_KINDS)("a %s client", (kind) => {
  test("cannot reach a tool outside its whitelist, or tell it from one that does not exist", async () => {
    const { gate, upstream } = await startScene();
    const mcp = await connect(gate, (await gate.addAgent("reader", ["app__get"])).token, { kind });

    expect(await mcp.toolNames()).toEqual([
      "app__get",
      "gatehouse__wait",
      "gatehouse__withdraw",
      "gatehouse__request_tool",
    ]);
    for (const name of ["app__put", "put", "app__absent"]) {
      await expect(mcp.call(name)).rejects.toMatchObject({
        code: -32602,
        message: expect.stringContaining("TOOL_NOT_GRANTED: No such tool"),
      });
    }
    expect(upstream.calls).toEqual([]);
  });

  test("gets a source's results and errors unchanged, and the gate's refusals as text", async () => {
    const counted = { content: [{ type: "text", text: "1" }], structuredContent: { n: 1 } };
    const failed = { content: [{ type: "text", text: "The ledger is closed." }], isError: true };
    const error = { code: -32050, message: "Out of paper", data: { tray: 2 } };
    const { gate, token } = await startScene([
      tool("count", "read", { outputSchema, run: () => counted }),
      tool("fail", "read", { outputSchema, run: () => failed }),
      tool("throw", "read", { run: () => Promise.reject(error) }),
    ]);
    const mcp = await connect(gate, token, { kind });
    await mcp.toolNames();

    expect(await mcp.call("app__count")).toMatchObject(counted);
    expect(await mcp.call("app__fail")).toMatchObject(failed);
    await expect(mcp.call("app__throw")).rejects.toMatchObject({ code: error.code, data: error.data });

    const refusal = await mcp.call("app__count", { reasoning: "private" });
    expect(refusal.isError).toBe(true);
    expect(refusal).not.toHaveProperty("structuredContent");
    expect(textOf(refusal)).toMatch(/^ARGUMENTS_INVALID: /);
    expect(textOf(await mcp.call("gatehouse__wait", { id: "nonsense" }))).toMatch(/^NOT_FOUND: /);
    expect(textOf(await mcp.call("gatehouse__wait"))).toMatch(/^INVALID_REQUEST: id/);
  });
});

test("numbers stay exact both ways, in both eras", async () => {
  const { gate, token } = await startScene([
    tool("get", "read", { run: (args) => ({ content: [], structuredContent: args }) }),
  ]);
  const client = wire(gate, token);
  const m = parseJson("[9007199254740993,0.12345678901234567890123]");

  for (const reply of [
    client.call("app__get", { m }),
    client.modern("tools/call", { name: "app__get", arguments: { m } }),
  ]) {
    expect((await responseTo(reply)).result.structuredContent.m.join()).toBe(
      "9007199254740993,0.12345678901234567890123",
    );
  }
});

test("a quick call is plain JSON, and a silent one becomes a stream that is kept alive", async () => {
  const slow = latch();
  const { gate, upstream, token } = await startScene([tool("get", "read"), tool("slow", "read", slow)]);
  const client = wire(gate, token);
  expect((await client.call("app__get")).isStream).toBe(false);

  const streaming = client.call("app__slow");
  const plain = client.call("app__slow", {}, { headers: { accept: "application/json" } });
  await eventually(() => expect(upstream.calls).toHaveLength(3));
  gate.clock.advance(6000);
  const stream = await streaming;
  gate.clock.advance(11_000);
  await eventually(() => expect(stream.comments.length).toBeGreaterThan(1));
  slow.open();

  expect(textOf((await stream.last).result)).toBe("released");
  expect((await plain).isStream).toBe(false);
  expect(gate.context.mcp.exchanges.members).toHaveLength(0);
});

test("a call past a limit is told which", async () => {
  const slow = latch();
  const { gate, upstream, token } = await startScene([tool("slow", "read", slow)], {
    config: await configFrom({ limits: { callsInFlightPerRun: 1 } }),
  });
  const first = wire(gate, token).call("app__slow");
  await eventually(() => expect(upstream.calls).toHaveLength(1));

  const { result } = await responseTo(wire(gate, token).call("app__slow"));
  expect(result.isError).toBe(true);
  expect(textOf(result)).toMatch(/^TOO_MANY_CALLS: .*callsInFlightPerRun/);
  slow.open();
  await responseTo(first);
});
