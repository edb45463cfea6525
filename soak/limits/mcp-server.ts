import { setTimeout as sleep } from "node:timers/promises";
import { type Body, bytesOf, FILLING, filled, nested } from "./bodies";

const number = { type: "number" };
const properties = { bytes: number, depth: number, ms: number, n: number, text: {} };

export const toolNamed = (name: string, readOnlyHint = true) => ({
  name,
  inputSchema: { type: "object", properties },
  annotations: { readOnlyHint },
});

export const manyTools = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ name: `t${index}`, inputSchema: { type: "object" } }));

export interface Message {
  id?: number;
  method: string;
  params: { arguments?: { bytes?: number; depth?: number; ms?: number } };
}

/** A call's arguments say how large the answer is, how deep its result, and how long it takes. */
export async function answer({ id, method, params }: Message, tools?: object[]): Promise<Body> {
  const reply = (result: object) => ({ jsonrpc: "2.0", id, result });
  switch (method) {
    case "initialize": {
      const serverInfo = { name: "limits", version: "1" };
      return bytesOf(reply({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo }));
    }
    case "tools/list":
      return bytesOf(reply({ tools: tools ?? [toolNamed("read"), toolNamed("drop", false)] }));
    case "tools/call": {
      const { bytes = 200, depth, ms } = params.arguments ?? {};
      if (ms) await sleep(ms, undefined, { ref: false });
      if (depth) return bytesOf(reply({ content: [], structuredContent: nested(depth - 1) }));
      return filled(reply({ content: [{ type: "text", text: FILLING }] }), bytes);
    }
    case "ping":
      return bytesOf(reply({}));
    default:
      return bytesOf({ jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } });
  }
}
