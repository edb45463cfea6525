import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import type { Conversation, Part, ToolCall, Unseal } from "../dialect";
import {
  addAside,
  addTexts,
  addUserIds,
  contentIn,
  customTool,
  flatCall,
  hostedTool,
  listIn,
  messagesIn,
  numberIn,
  objectsIn,
  otherModels,
  placesIn,
  refuseFields,
  speakerOf,
  spelledCall,
  textOr,
  toolDefinition,
} from "../reading";

export function readRequest(request: JsonObject, unseal: Unseal): Conversation {
  refuseFields(request, ["web_search_options", "search_parameters", "plugins"], hostedTool);
  refuseFields(request, ["models", "fallbacks"], otherModels);

  const parts: Part[] = [];
  for (const [index, message] of messagesIn(request).entries()) {
    const field = `messages[${index}]`;
    if (message.role === "tool" || message.role === "function") {
      const id = message.role === "tool" ? textOr(message.tool_call_id) : legacyId(message);
      parts.push({
        kind: "result",
        result: { id, texts: contentIn(message, "content", field), isError: false },
      });
      continue;
    }
    const speaker = speakerOf(message, field);
    if (speaker === "user") addAside(parts, message, "name");
    addTexts(parts, speaker, contentIn(message, "content", field));
    if (speaker === "assistant") readAssistant(message, parts, unseal);
  }
  addAside(parts, request, "prediction");
  addUserIds(parts, request);

  const format = objectOr(request.response_format);
  return {
    parts,
    tools: [
      ...listIn(request.tools, "tools").map(readTool),
      ...listIn(request.functions, "functions").map(readFunction),
    ],
    schema: format.type === "json_object" ? "any object" : objectOr(format.json_schema).schema,
    mostOutputTokens: numberIn(request.max_completion_tokens ?? request.max_tokens),
  };
}

function readAssistant(message: JsonObject, parts: Part[], unseal: Unseal): void {
  // The official client's copy of a structured reply, with its values restored.
  delete message.parsed;
  for (const key of ["refusal", "reasoning_content", "reasoning"])
    addTexts(parts, "assistant", placesIn(message, key));
  for (const call of callsIn(message).keys()) parts.push({ kind: "call", call });

  const reasoning = unseal(objectsIn(message.reasoning_details)[0]?.data);
  if (!isJsonObject(reasoning)) return;
  delete message.reasoning_details;
  Object.assign(message, reasoning);
}

/** Each call of a message, with the object that stands for it. */
export function callsIn(message: JsonObject): Map<ToolCall, JsonObject> {
  const calls = new Map(objectsIn(message.tool_calls).map((item) => [readCall(item), item]));
  const legacy = message.function_call;
  if (isJsonObject(legacy)) calls.set(functionCall(legacyId(legacy), legacy), legacy);
  return calls;
}

function readCall(item: JsonObject): ToolCall {
  const id = textOr(item.id);
  if (item.type !== "custom") {
    // The application must not find a second call here, beside the one that is judged.
    delete item.custom;
    return functionCall(id, objectOr(item.function));
  }
  delete item.function;
  const custom = objectOr(item.custom);
  return flatCall(id, textOr(custom.name), custom, ["input"]);
}

function functionCall(id: string, holder: JsonObject): ToolCall {
  return spelledCall(id, textOr(holder.name), { holder, key: "arguments" });
}

/** The older form has no ids. */
const legacyId = ({ name }: JsonObject) => `function:${textOr(name)}`;

function readTool(tool: JsonObject, index: number): JsonObject {
  if ((tool.type ?? "function") === "function") return readFunction(objectOr(tool.function));
  if (tool.type !== "custom") throw hostedTool(`tools[${index}]`);
  const { name, description } = objectOr(tool.custom);
  return customTool(name, description);
}

function readFunction({ name, description, parameters }: JsonObject): JsonObject {
  return toolDefinition(name, description, parameters);
}
