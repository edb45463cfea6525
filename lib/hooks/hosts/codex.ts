import type { JsonObject } from "@/lib/json/value";
import { promptOf, readToolUse } from "./claude-code";
import type { Host, ToolUse } from "./host";
import { commandAlone, refusalOfChange, textInPlaceOfResult } from "./text-only";

/** Each line of a patch that names a file which it adds, changes, deletes or moves something to. */
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;

/** Codex sends what Claude Code does, but lets a call through on `ask`, and can replace a result only with text. */
export const codex: Host = {
  name: "codex",

  read(input, header) {
    switch (input.hook_event_name) {
      case "PreToolUse":
        return { kind: "call", use: translate(readToolUse(input, header)), canAsk: false };
      case "PostToolUse": {
        const use = translate(readToolUse(input, header));
        return {
          kind: "result",
          use,
          output: input.tool_response ?? null,
          failed: false,
          remedy: "replace",
        };
      }
      case "UserPromptSubmit":
        return { kind: "prompt", text: promptOf(input) };
    }
  },

  change(event, { input, output }): JsonObject {
    if (output !== undefined) return { decision: "block", reason: textInPlaceOfResult(output) };
    if (!input) return {};
    const command = event.tool_name === "Bash" ? commandAlone(input) : undefined;
    if (command === undefined) return refusalOfChange("codex", event);
    return { hookSpecificOutput: { permissionDecision: "allow", updatedInput: { command } } };
  },
};

function translate(use: ToolUse): ToolUse {
  const { command: patch, path } = use.input;
  if (use.tool === "view_image") return { ...use, tool: "Read", input: { file_path: path ?? null } };
  if (use.tool !== "apply_patch" || typeof patch !== "string") return use;
  const paths = [...patch.matchAll(PATCHED_FILE)].map(([, file = ""]) => file.trim());
  return { ...use, tool: "Patch", input: { paths, patch } };
}
