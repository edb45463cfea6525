import { Agent, request } from "undici";
import type { Interface } from "./jobs";

/** What the gate said of a call. Over MCP there is no id, and a refusal is only its code. */
export interface Answer {
  status: string;
  code?: string;
  id?: string;
  approvalId?: string;
  text?: string;
}

export interface Reply extends Partial<Answer> {
  token?: string;
  result?: { isError?: boolean; content?: { text: string }[] };
  error?: { code: string | number };
}

interface Sending {
  token: string;
  body?: object;
  headers?: Record<string, string>;
}

const dispatcher = new Agent({ keepAliveTimeout: 2000, keepAliveMaxTimeout: 2000 });
const MODERN = "2026-07-28";

/** Undefined if the gate gave no answer or said that it could not decide, so that the call may or may not have run. */
export async function send(url: string, { token, body, headers }: Sending): Promise<Reply | undefined> {
  try {
    const response = await request(url, {
      dispatcher,
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, accept: "application/json", ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.body.text();
    return response.statusCode < 500 ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export async function call(
  origin: string,
  token: string,
  tool: string,
  args: object,
  via: Interface = "rest",
) {
  if (via === "rest") {
    return toAnswer(
      await send(`${origin}/api/v1/calls`, { token, body: { tool, arguments: args, waitSeconds: 0 } }),
    );
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const isModern = via === "modern";
  const params = { name: tool, arguments: args, ...(isModern && { _meta }) };
  const reply = await send(`${origin}/api/mcp`, {
    token,
    body: { jsonrpc: "2.0", id: 1, method: "tools/call", params },
    headers: isModern ? { "mcp-protocol-version": MODERN, "mcp-method": "tools/call", "mcp-name": tool } : {},
  });
  return reply && fromMcp(reply);
}

export function toAnswer(reply: Reply | undefined): Answer | undefined {
  if (!reply?.status) return undefined;
  return { ...reply, status: reply.status, text: reply.result?.content?.[0]?.text };
}

function fromMcp({ result, error }: Reply): Answer | undefined {
  const text = result?.content?.[0]?.text;
  if (!result) return error?.code === -32602 ? { status: "denied", code: "TOOL_NOT_GRANTED" } : undefined;
  if (!result.isError) return { status: "done", text };
  const code = text?.split(":")[0] ?? "";
  if (code === "GATE_UNAVAILABLE") return undefined;
  return {
    code,
    status: code === "OUTCOME_UNKNOWN" ? "unknown" : code.endsWith("_DENIED") ? "denied" : "failed",
  };
}
