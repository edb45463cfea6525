import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { rewriteTexts } from "../result-texts";
import type { HostName } from "../wire";

// The installed hook needs these when the gate is out of reach, so nothing of the server is imported here.

/** Stops whatever the event is about: a call does not run, a result is withheld, a prompt is not sent. */
type Refusal = (input: JsonObject, reason: string) => JsonObject;

export const refusals: Record<HostName, Refusal> = {
  "claude-code": refuseInClaudeCode,
  codex: (input, reason) => (input.hook_event_name === "PreToolUse" ? denial(reason) : block(reason)),
  gemini: (_input, reason) => ({ decision: "deny", reason }),
};

function refuseInClaudeCode(input: JsonObject, reason: string): JsonObject {
  const { hook_event_name: hookEventName, tool_name: tool, tool_response: response = null } = input;
  switch (hookEventName) {
    case "PreToolUse":
      return denial(reason);
    case "PostToolUse":
      return {
        systemMessage: `Gatehouse withheld a result. ${reason}`,
        hookSpecificOutput: { hookEventName, ...replacementOf(tool, withheld(tool, response, reason)) },
      };
    case "PostToolUseFailure":
      return { systemMessage: `Gatehouse could not inspect the output of a failed call. ${reason}` };
    case "UserPromptSubmit":
      return { ...block(reason), hookSpecificOutput: { hookEventName, suppressOriginalPrompt: true } };
    default:
      // An event that a later version adds is none of ours. Input that names none may well be a call.
      return typeof hookEventName === "string" ? {} : { ...block(reason), ...denial(reason) };
  }
}

/** Older versions know only the second name, and only for MCP tools. */
export function replacementOf(tool: Json | undefined, output: Json): JsonObject {
  return isMcpTool(tool)
    ? { updatedToolOutput: output, updatedMCPToolOutput: output }
    : { updatedToolOutput: output };
}

export const isMcpTool = (name: Json | undefined) => typeof name === "string" && name.startsWith("mcp__");

function withheld(tool: Json | undefined, response: Json, reason: string): Json {
  const text = `The call ran, but Gatehouse withheld its result. ${reason}`;
  if (isMcpTool(tool)) return [{ type: "text", text }];
  if (tool === "Bash") return { stdout: text, stderr: "", interrupted: false, isImage: false };
  if (tool === "Read") {
    const file = isJsonObject(response) && isJsonObject(response.file) ? response.file : {};
    const lines = { numLines: 1, startLine: 1, totalLines: 1 };
    return { type: "text", file: { filePath: file.filePath ?? "", content: text, ...lines } };
  }

  // Which member the host shows is not known, so each says it once.
  const said = new Set<string>();
  return rewriteTexts(response, {
    text(_, key) {
      if (said.has(key)) return "";
      said.add(key);
      return text;
    },
    binary: () => "",
  });
}

function denial(reason: string): JsonObject {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  };
}

const block = (reason: string) => ({ decision: "block", reason });
