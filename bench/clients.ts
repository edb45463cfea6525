import { Pool } from "undici";
import type { openStdioLink } from "./stdio-link";

/** Calls a tool, and resolves with the text of its result. */
export type Client = (tool: string, args: object) => Promise<string | undefined>;

export interface Target {
  url: string;
  token?: string;
  /** What the gateway puts before a tool's name. */
  prefix?: string;
}

type Reply = { token?: string; result?: { content?: { text?: string }[] } };

const textOf = (reply: Reply) => reply.result?.content?.[0]?.text;
const callOf = (params: object) => ({ jsonrpc: "2.0", method: "tools/call", params });

export function stdioClient(link: ReturnType<typeof openStdioLink>): Client {
  return async (name, args) => textOf(await link.send(callOf({ name, arguments: args })));
}

/** A 2025 client with one session. The official one costs more than the gateways do, and would hide them. */
export async function legacyClient(target: Target): Promise<Client> {
  const post = poster(target);
  const protocolVersion = "2025-11-25";
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const { session } = await post({ jsonrpc: "2.0", id: 0, method: "initialize", params });
  const headers = { "mcp-protocol-version": protocolVersion, ...(session && { "mcp-session-id": session }) };
  await post({ jsonrpc: "2.0", method: "notifications/initialized" }, headers);

  let id = 0;
  return async (tool, args) => {
    const call = callOf({ name: (target.prefix ?? "") + tool, arguments: args });
    return textOf((await post({ ...call, id: ++id }, headers)).reply);
  };
}

export function modernClient(target: Target): Client {
  const post = poster(target);
  const version = "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };

  let id = 0;
  return async (tool, args) => {
    const name = (target.prefix ?? "") + tool;
    const headers = { "mcp-protocol-version": version, "mcp-method": "tools/call", "mcp-name": name };
    return textOf((await post({ ...callOf({ name, arguments: args, _meta }), id: ++id }, headers)).reply);
  };
}

export function restClient(target: Target): Client {
  const post = poster(target);
  return async (tool, args) =>
    textOf((await post({ tool: (target.prefix ?? "") + tool, arguments: args })).reply);
}

/** Mints a new run for every so many calls, so that none passes its cap and stops being fingerprinted. */
export function inFreshRuns(target: Target, callsPerRun: number): Client {
  const mint = poster({ ...target, url: new URL("/api/v1/runs", target.url).href });
  let client: Promise<Client>;
  let calls = 0;
  return async (tool, args) => {
    if (calls++ % callsPerRun === 0) {
      client = mint({ subject: "bench" }).then(({ reply }) =>
        legacyClient({ ...target, token: reply.token }),
      );
    }
    return (await client)(tool, args);
  };
}

/** Posts JSON over kept-alive connections, and reads a JSON reply or the last event of a stream. */
function poster({ url, token }: Target) {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { keepAliveTimeout: 2000, keepAliveMaxTimeout: 2000 });
  const common = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...(token && { authorization: `Bearer ${token}` }),
  };

  return async (message: object, headers: Record<string, string> = {}) => {
    const body = JSON.stringify(message);
    const response = await pool.request({ method: "POST", path, headers: { ...common, ...headers }, body });
    const text = await response.body.text();
    const isStream = response.headers["content-type"]?.includes("text/event-stream");
    const json = isStream ? text.slice(text.lastIndexOf("\ndata: ") + "\ndata: ".length) : text;
    return {
      reply: JSON.parse(json || "{}") as Reply,
      session: response.headers["mcp-session-id"]?.toString(),
    };
  };
}
