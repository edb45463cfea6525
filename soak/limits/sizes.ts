import { crowded, FILLING, filled, nested } from "./bodies";
import type { Gate } from "./gate";
import { toolNamed } from "./mcp-server";
import { COMPLETED, COMPLETIONS, completion, DONE, type Probe, refusalUnless } from "./probe";

const HOOK = "/v1/hooks/claude-code";
/** A reply to a hook that neither denies nor withholds for a limit. */
const NO_OBJECTION = /^(?![\s\S]*(?:"deny"|"block"|limit|could not))/;

const hookEvent = (hook_event_name: string, rest: object) => ({
  hook_event_name,
  cwd: "/home/dev/shop",
  tool_name: "Read",
  tool_input: { file_path: "/home/dev/shop/a.txt" },
  ...rest,
});

interface Route {
  via: string;
  limit: Probe["limit"];
  path: string;
  worked: RegExp;
  /** How many levels lie around the value. */
  depth?: number;
  body(value: unknown, gate: Gate): object | Promise<object>;
}

async function clientCall(gate: Gate, args: object) {
  await gate.send("/v1/client-tools", { source: "app", tools: [toolNamed("read")] });
  return { tool: "app__read", arguments: args };
}

const routes: Route[] = [
  {
    via: "REST",
    limit: "requestBytes",
    path: "/v1/calls",
    worked: DONE,
    depth: 2,
    body: (text) => ({ tool: "http__read", arguments: { text } }),
  },
  {
    via: "MCP",
    limit: "requestBytes",
    path: "/mcp",
    worked: /left the depot/,
    depth: 3,
    body: (text) => ({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "http__read", arguments: { text } },
    }),
  },
  {
    via: "SDK call",
    limit: "requestBytes",
    path: "/v1/client-calls",
    worked: /"status":"cleared"/,
    depth: 2,
    body: (text, gate) => clientCall(gate, { text }),
  },
  {
    via: "hook call",
    limit: "requestBytes",
    path: HOOK,
    worked: NO_OBJECTION,
    body: (content) =>
      hookEvent("PreToolUse", {
        tool_name: "Write",
        tool_input: { file_path: "/home/dev/shop/a.txt", content },
      }),
  },
  {
    via: "LLM proxy",
    limit: "modelRequestBytes",
    path: COMPLETIONS,
    worked: COMPLETED,
    body: (text) => completion(String(text)),
  },
  {
    via: "SDK result",
    limit: "resultBytes",
    path: "/v1/client-results",
    worked: DONE,
    async body(text, gate) {
      const call = await clientCall(gate, {});
      const { id } = JSON.parse((await gate.send("/v1/client-calls", call)).text);
      return { id, ...call, result: { content: [{ type: "text", text }] } };
    },
  },
  {
    via: "hook result",
    limit: "resultBytes",
    path: HOOK,
    worked: NO_OBJECTION,
    depth: 1,
    body: (tool_response) => hookEvent("PostToolUse", { tool_response }),
  },
];

function probesOf({ via, limit, path, worked, depth, body }: Route): Probe[] {
  const bySize = [false, true].map(
    (chunked): Probe => ({
      limit,
      via: chunked ? `${via}, chunked` : via,
      attempt: async ({ gate }, bytes) =>
        refusalUnless(worked, await gate.send(path, filled(await body(FILLING, gate), bytes), { chunked })),
    }),
  );
  if (!depth) return bySize;
  const attempt: Probe["attempt"] = async ({ gate }, levels) =>
    refusalUnless(worked, await gate.send(path, await body(nested(levels - depth), gate)));
  return [...bySize, { limit: "jsonDepth", via, attempt }];
}

const fromSource = (limit: Probe["limit"], source: string, argument: string): Probe => ({
  limit,
  via: `${source} source`,
  attempt: async ({ gate }, amount) =>
    refusalUnless(DONE, await gate.call(`${source}__read`, { [argument]: amount })),
});

const fromProvider = (stream: boolean): Probe => ({
  limit: "resultBytes",
  via: stream ? "provider, streamed" : "provider",
  attempt: async ({ gate }, bytes) =>
    refusalUnless(COMPLETED, await gate.send(COMPLETIONS, completion("Hi", { stream, metadata: { bytes } }))),
});

function ofItems(
  route: string,
  items: string,
  itemAt: (index: number) => unknown,
  template?: object,
): Probe[] {
  return routes
    .filter(({ via }) => via === route)
    .map(({ limit, path, worked, body }) => ({
      limit,
      via: `${route}, ${items}`,
      attempt: async ({ gate }, bytes) =>
        refusalUnless(
          worked,
          await gate.send(path, crowded(template ?? (await body(FILLING, gate)), bytes, itemAt)),
        ),
    }));
}

const customer = (id: number) => ({ id, name: "Jane Doe", email: `jane${id}@example.com` });
const message = (index: number) => ({
  role: index % 2 ? "assistant" : "user",
  content: `Crate ${index} left.`,
});

export const sizeProbes: Probe[] = [
  ...routes.flatMap(probesOf),
  ...ofItems("REST", "objects", () => ({})),
  ...ofItems("hook result", "rows", customer),
  ...ofItems("LLM proxy", "messages", message, { model: "mock", messages: FILLING }),
  ...["stdio", "http", "sse"].map((source) => fromSource("resultBytes", source, "bytes")),
  ...[false, true].map(fromProvider),
  ...["stdio", "http"].map((source) => fromSource("jsonDepth", source, "depth")),
  {
    limit: "jsonDepth",
    via: "LLM proxy",
    attempt: async ({ gate }, levels) =>
      refusalUnless(
        COMPLETED,
        await gate.send(COMPLETIONS, completion("Hi", { metadata: nested(levels - 1) })),
      ),
  },
];
