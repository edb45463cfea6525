import { describe, expect, onTestFinished, test } from "vitest";
import { startGate } from "@/test/gate";
import { CLIENT_KINDS, connectClient, textOf } from "@/test/mcp-clients";
import { tool } from "@/test/tools";

describe.each(CLIENT_KINDS)("a %s client", (kind) => {
  test("lists and calls only what it is granted", async () => {
    const gate = await startGate();
    const upstream = await gate.addScriptedSource("crm", [tool("read", "read"), tool("hidden", "read")]);
    const { token } = await gate.addAgent("bot", ["crm__read"]);
    const mcp = await connectClient(gate.url, token, { kind });
    onTestFinished(mcp.close);

    expect(await mcp.toolNames()).toEqual(["crm__read", "gatehouse__wait"]);
    expect(textOf(await mcp.call("crm__read", { m: "hi" }))).toBe('{"m":"hi"}');
    await expect(mcp.call("crm__hidden")).rejects.toMatchObject({ code: -32602 });
    expect(upstream.calls).toHaveLength(1);
  });
});
