import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import type { Conversation, Part, Speaker, ToolCall, Unseal } from "../dialect";
import {
  addTexts,
  addUserIds,
  builtInTool,
  hostedTool,
  listIn,
  malformed,
  messagesIn,
  numberIn,
  objectCall,
  otherModels,
  placesIn,
  placesInBlock,
  refuseFields,
  speakerOf,
  textOr,
  toolDefinition,
} from "../reading";

/** The API's own tools that the application runs, by their type without its date, and what their arguments hold. */
const CLIENT_TOOLS = new Map<string, Record<string, string>>([
  ["bash", { command: "shell" }],
  ["text_editor", { path: "path" }],
  ["memory", { path: "path" }],
  ["computer", {}],
]);

/** The provider runs it, but it only looks through the request's own tools. */
const TOOL_SEARCH = /^tool_search_tool_/;

export function readRequest(request: JsonObject, unseal: Unseal): Conversation {
  refuseFields(request, ["mcp_servers", "container"], hostedTool);
  refuseFields(request, ["fallbacks"], otherModels);

  const parts: Part[] = [];
  const tools = listIn(request.tools, "tools").flatMap((tool, index) => readTool(tool, `tools[${index}]`));
  addTexts(parts, "system", placesIn(request, "system"));
  for (const [index, message] of messagesIn(request).entries()) {
    const field = `messages[${index}]`;
    const speaker = speakerOf(message, field);
    if (typeof message.content === "string") addTexts(parts, speaker, placesIn(message, "content"));
    else {
      for (const block of listIn(message.content, `${field}.content`)) {
        const added = block.type === "tool_addition" && objectOr(block.tool).definition;
        if (isJsonObject(added)) tools.push(...readTool(added, `${field}.content`));
        else readBlock(block, speaker, parts, unseal);
      }
    }
  }
  addUserIds(parts, request);

  const format = objectOr(objectOr(request.output_config).format ?? request.output_format);
  return { parts, tools, schema: format.schema, mostOutputTokens: numberIn(request.max_tokens) };
}

function readBlock(block: JsonObject, speaker: Speaker, parts: Part[], unseal: Unseal): void {
  if (block.type === "tool_use") parts.push({ kind: "call", call: callOf(block) });
  else if (block.type === "tool_result") {
    const texts = placesIn(block, "content");
    parts.push({
      kind: "result",
      result: { id: textOr(block.tool_use_id), texts, isError: block.is_error === true },
    });
  } else {
    const original = unseal(block.signature);
    if (isJsonObject(original)) Object.assign(block, original);
    else addTexts(parts, speaker, placesInBlock(block));
  }
}

export function callOf(block: JsonObject): ToolCall {
  return objectCall(textOr(block.id), textOr(block.name), block, "input");
}

function readTool(tool: JsonObject, field: string): JsonObject[] {
  const type = textOr(tool.type, "custom");
  if (type === "custom") return [toolDefinition(tool.name, tool.description, tool.input_schema)];
  if (TOOL_SEARCH.test(type)) return [];
  if (/^(browser|computer)_toolset/.test(type)) {
    throw malformed(field, "is a toolset, whose calls the gate cannot judge. Declare its tools one by one");
  }
  const kinds = CLIENT_TOOLS.get(type.replace(/_\d{8}$/, ""));
  if (!kinds) throw hostedTool(field);
  return [builtInTool(tool.name, type, kinds)];
}
