import { type JsonObject, objectOr } from "@/lib/json/value";
import type { ToolCall } from "../dialect";
import {
  builtInTool,
  customTool,
  flatCall,
  hostedTool,
  listIn,
  objectCall,
  spelledCall,
  textOr,
  toolDefinition,
} from "../reading";

/** The call that an item asks the application to make, if it is one. */
export function callOf(item: JsonObject): ToolCall | undefined {
  const id = textOr(item.call_id);
  switch (item.type) {
    case "function_call":
      return spelledCall(id, qualified(textOr(item.namespace), textOr(item.name)), {
        holder: item,
        key: "arguments",
      });
    case "custom_tool_call":
      return flatCall(id, qualified(textOr(item.namespace), textOr(item.name)), item, ["input"]);
    case "shell_call":
      return objectCall(id, "shell", item, "action");
    case "local_shell_call":
      return objectCall(id, "local_shell", item, "action");
    case "apply_patch_call":
      return objectCall(id, "apply_patch", item, "operation");
    case "computer_call":
      return flatCall(id, "computer", item, ["action", "actions"]);
    default:
      return undefined;
  }
}

const RESULT = /^(?:function|custom_tool|shell|local_shell|apply_patch|computer)_call_output$/;

export const isResult = ({ type }: JsonObject) => RESULT.test(textOr(type));

function qualified(namespace: string, name: string): string {
  return namespace ? `${namespace.replace(/__$/, "")}__${name}` : name;
}

export function readTools(holder: JsonObject, field: string, namespace = ""): JsonObject[] {
  return listIn(holder.tools, field).flatMap((tool, index) =>
    readTool(tool, `${field}[${index}]`, namespace),
  );
}

function readTool(tool: JsonObject, field: string, namespace: string): JsonObject[] {
  const name = tool.name && qualified(namespace, textOr(tool.name));
  switch (tool.type) {
    case "function":
      return [toolDefinition(name, tool.description, tool.parameters)];
    case "custom":
      return [customTool(name, tool.description)];
    case "namespace":
      return readTools(tool, `${field}.tools`, textOr(name));
    case "shell":
      if ((objectOr(tool.environment).type ?? "local") !== "local") throw hostedTool(field);
      return [builtInTool("shell", tool.type, { commands: "shell" })];
    case "local_shell":
      return [builtInTool("local_shell", tool.type, { command: "shell" })];
    case "apply_patch":
      return [builtInTool("apply_patch", tool.type, { path: "path" })];
    case "computer":
    case "computer_use_preview":
      return [builtInTool("computer", tool.type)];
    // It only finds tools, whose calls are judged.
    case "tool_search":
      return [];
    default:
      throw hostedTool(field);
  }
}
