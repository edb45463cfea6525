// One server on the official SDK, for every era and transport.
import { fromJsonSchema, inputRequired, McpServer, ResourceTemplate } from "@modelcontextprotocol/server";

const say = (text) => ({ content: [{ type: "text", text }] });

const NAME_FORM = {
  message: "Who is there?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } } },
};

/** `state` outlives the server, which stateless HTTP builds anew for each request. */
export function createSdkServer({ era, state, announceChange }) {
  const server = new McpServer({ name: "sdk-server", version: "1.0.0" }, { capabilities: { logging: {} } });
  const tool = (name, run) => server.registerTool(name, {}, run);

  tool("era", () => say(era));

  const inputSchema = fromJsonSchema({
    type: "object",
    properties: {
      region: { type: "string", "x-mcp-header": "Region" },
      page: { type: "object", properties: { size: { type: "integer", "x-mcp-header": "Size" } } },
    },
  });
  server.registerTool("route", { inputSchema }, (args) => ({ ...say("routed"), structuredContent: args }));

  tool("picture", () => ({
    content: [{ type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" }],
    _meta: { "example.com/mark": 1 },
  }));

  tool("chatter", async ({ mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 2 };
    await mcpReq.notify({ method: "notifications/progress", params });
    await mcpReq.log("info", "half way");
    return say("done");
  });

  tool("wait", async ({ mcpReq }) => {
    state.waiting = "waiting";
    await new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
    state.waiting = "cancelled";
    return say("cancelled");
  });
  tool("status", () => say(state.waiting ?? "idle"));

  tool("greet", ({ mcpReq }) => {
    const name = mcpReq.inputResponses?.who?.content?.name;
    return name
      ? say(`Hello, ${name}`)
      : inputRequired({ inputRequests: { who: inputRequired.elicit(NAME_FORM) } });
  });

  if (state.grown) tool("sprout", () => say("new"));
  tool("grow", () => {
    state.grown = true;
    if (announceChange) announceChange();
    else tool("sprout", () => say("new"));
    return say("grown");
  });

  server.registerPrompt("brief", {}, () => ({
    messages: [{ role: "user", content: { type: "text", text: "Be brief." } }],
  }));
  const read = (uri) => ({ contents: [{ uri: uri.href, text: "Welcome" }] });
  server.registerResource("readme", "notes://readme", {}, read);
  server.registerResource("page", new ResourceTemplate("notes://pages/{id}", { list: undefined }), {}, read);
  return server;
}
