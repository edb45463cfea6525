import { setTimeout as sleep } from "node:timers/promises";
import { fromJsonSchema, type McpServer, ResourceTemplate } from "@modelcontextprotocol/server";

const text = (text: string) => ({ type: "text", text });
const IMAGE = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };
const AUDIO = { type: "audio", mimeType: "audio/wav", data: "UklGRg==" };
const embedded = (uri: string) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Inside" },
});

export const say = (words: string) => ({ content: [text(words)] });

export const strings = (...names: string[]) =>
  fromJsonSchema({
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    required: names,
  });

const RICH_SCHEMA = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: { type: "string" } } } },
  properties: { address: { $ref: "#/$defs/address" }, phone: { type: "string" }, email: { type: "string" } },
  allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
  if: { required: ["address"] },
  // biome-ignore lint/suspicious/noThenProperty: it is a JSON Schema keyword
  then: { required: ["phone"] },
  else: { required: ["email"] },
  additionalProperties: false,
};

const ROUTED_SCHEMA = {
  type: "object",
  properties: { region: { type: "string", "x-mcp-header": "Region" } },
  required: ["region"],
};

/** The tools, prompts and resources that answer without asking anything. */
export function addContent(server: McpServer) {
  addTools(server);
  addPrompts(server);
  addResources(server);
}

function addTools(server: McpServer) {
  const tool = (name, run, inputSchema?) =>
    server.registerTool(name, { description: name, inputSchema }, run);

  tool("test_simple_text", () => say("Plain words"));
  tool("test_image_content", () => ({ content: [IMAGE] }));
  tool("test_audio_content", () => ({ content: [AUDIO] }));
  tool("test_embedded_resource", () => ({ content: [embedded("test://embedded-resource")] }));
  tool("test_multiple_content_types", () => ({ content: [text("Three"), IMAGE, embedded("test://mixed")] }));
  tool("test_error_handling", () => ({ ...say("This always fails"), isError: true }));
  tool("json_schema_2020_12_tool", () => say("Valid"), fromJsonSchema(RICH_SCHEMA));
  tool("test_custom_headers", ({ region }) => say(region), fromJsonSchema(ROUTED_SCHEMA));

  tool("test_tool_with_progress", async ({ mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken, progress, total: 100 },
      });
      await sleep(20);
    }
    return say("Finished");
  });
  for (const name of ["test_tool_with_logging", "test_logging_tool"]) {
    tool(name, async ({ mcpReq }) => {
      for (const line of ["Starting", "Working", "Finishing"]) {
        await mcpReq.log("info", line);
        await sleep(20);
      }
      return say("Finished");
    });
  }
}

function addPrompts(server: McpServer) {
  const prompt = (name, blocks, argsSchema?) =>
    server.registerPrompt(name, { description: name, argsSchema }, (args) => ({
      messages: blocks(args).map((content) => ({ role: "user", content })),
    }));

  prompt("test_simple_prompt", () => [text("Plain words")]);
  prompt(
    "test_prompt_with_arguments",
    ({ arg1, arg2 }) => [text(`${arg1} ${arg2}`)],
    strings("arg1", "arg2"),
  );
  prompt(
    "test_prompt_with_embedded_resource",
    ({ resourceUri }) => [embedded(resourceUri)],
    strings("resourceUri"),
  );
  prompt("test_prompt_with_image", () => [IMAGE, text("What is this?")]);
  server.server.setRequestHandler("completion/complete", () => ({ completion: { values: ["paris"] } }));
}

function addResources(server: McpServer) {
  const resource = (name, address, contents) =>
    server.registerResource(name, address, { description: name }, (uri, variables) => ({
      contents: [{ uri: uri.href, ...contents(variables) }],
    }));

  resource("text", "test://static-text", () => ({ mimeType: "text/plain", text: "Plain words" }));
  resource("binary", "test://static-binary", () => ({ mimeType: "image/png", blob: IMAGE.data }));
  resource("watched", "test://watched-resource", () => ({ mimeType: "text/plain", text: "Watched" }));
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  resource("template", template, ({ id }) => ({
    mimeType: "application/json",
    text: JSON.stringify({ id }),
  }));
  server.server.setRequestHandler("resources/subscribe", () => ({}));
  server.server.setRequestHandler("resources/unsubscribe", () => ({}));
}
