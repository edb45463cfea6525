// @ts-nocheck: test helpers are untyped, and the typed evaluation imports this one.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as typesV1 from "@modelcontextprotocol/sdk/types.js";

/** `v1` is @modelcontextprotocol/sdk. The other two are @modelcontextprotocol/client in each era. */
export const CLIENT_KINDS = ["v1", "legacy", "modern"] as const;

export type ClientKind = (typeof CLIENT_KINDS)[number];

export interface ClientOptions {
  kind?: ClientKind;
  /** Answers elicitations. Without it the client does not declare the capability. */
  onElicit?(params): unknown;
  /** Answers sampling requests, likewise. */
  onSample?(params): unknown;
  fetch?: typeof fetch;
  /** For a modern client. */
  extensions?: object[];
}

const V1_SCHEMAS = {
  "elicitation/create": typesV1.ElicitRequestSchema,
  "sampling/createMessage": typesV1.CreateMessageRequestSchema,
  "notifications/message": typesV1.LoggingMessageNotificationSchema,
  "notifications/tools/list_changed": typesV1.ToolListChangedNotificationSchema,
  "notifications/prompts/list_changed": typesV1.PromptListChangedNotificationSchema,
  "notifications/resources/list_changed": typesV1.ResourceListChangedNotificationSchema,
};

export type McpClient = Awaited<ReturnType<typeof connectOver>>;

/** Connects an official client to Gatehouse's origin, or to a whole MCP URL. The caller closes it. */
export function connectClient(url: string, token: string, options: ClientOptions = {}) {
  const endpoint = new URL(url).pathname === "/" ? new URL("/api/mcp", url) : new URL(url);
  const Transport = options.kind === "v1" ? TransportV1 : StreamableHTTPClientTransport;
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connectOver(new Transport(endpoint, { requestInit, fetch: options.fetch }), options);
}

/** Hides the differences between the clients' APIs. `client` is the official object itself. */
export async function connectOver(
  transport,
  { kind = "legacy", onElicit, onSample, extensions }: ClientOptions = {},
) {
  const info = { name: `test-${kind}`, version: "1.0.0" };
  const capabilities = { ...(onElicit && { elicitation: { form: {} } }), ...(onSample && { sampling: {} }) };
  const versionNegotiation = kind === "modern" ? { mode: { pin: "2026-07-28" } } : undefined;
  const client =
    kind === "v1"
      ? new ClientV1(info, { capabilities })
      : new Client(info, { capabilities, versionNegotiation, extensions });

  const key = (method: string) => (kind === "v1" ? V1_SCHEMAS[method] : method);
  if (onElicit) client.setRequestHandler(key("elicitation/create"), ({ params }) => onElicit(params));
  if (onSample) client.setRequestHandler(key("sampling/createMessage"), ({ params }) => onSample(params));
  const notifications: { method: string; params?: object }[] = [];
  for (const method of Object.keys(V1_SCHEMAS).filter((name) => name.startsWith("notifications/"))) {
    client.setNotificationHandler(key(method), (notification) => void notifications.push(notification));
  }
  await client.connect(transport);

  return {
    client,
    transport,
    /** Logs and list changes, as they arrived. */
    notifications,
    /** `options` are the SDK's: `signal`, `timeout`, `onprogress`. */
    call(name: string, args: object = {}, options?: object) {
      const params = { name, arguments: args };
      return kind === "v1" ? client.callTool(params, undefined, options) : client.callTool(params, options);
    },
    toolNames: async (): Promise<string[]> => (await client.listTools()).tools.map(({ name }) => name),
    close: () => client.close(),
  };
}

export function textOf(result): string {
  return result.content.map((block) => block.text ?? "").join("");
}
