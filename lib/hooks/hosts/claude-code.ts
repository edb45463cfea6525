import { randomUUID } from "node:crypto";
import { z } from "zod";
import { parseInput } from "@/lib/core/input";
import { jsonObjectSchema } from "@/lib/json/schema";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { hookHeaders } from "../wire";
import type { Header, Host, HostEvent, ToolUse } from "./host";
import { replacementOf } from "./refusals";
import { workspaceOf } from "./workspace";

/** Only what a judgement cannot do without is demanded, so that a host's update breaks nothing. */
const toolUseSchema = z.object({
  tool_name: z.string().min(1),
  tool_input: jsonObjectSchema,
  tool_use_id: z.string().optional().catch(undefined),
  cwd: z.string().optional(),
  transcript_path: z.string().optional().catch(undefined),
  mcp_server: z.object({ name: z.string(), source: z.string().optional() }).optional().catch(undefined),
});
const promptSchema = z.object({ prompt: z.string() });

/** In the others, the person has told the host not to ask. */
const MODES_THAT_ASK = new Set<Json>(["default", "acceptEdits", "plan", "auto"]);
/** The entry point of `claude -p`. */
const HEADLESS = "sdk-cli";

const EDITING_TOOLS = new Set(["Edit", "MultiEdit", "Write", "NotebookEdit"]);
/** What an edit's result holds for the person's diff view. The model is told only that the edit was made. */
const FOR_THE_DIFF = new Set([
  "originalFile",
  "structuredPatch",
  "gitDiff",
  "edits",
  "old_source",
  "original_file",
  "updated_file",
]);

/** How the report of a subagent that ran in the background arrives: as a prompt. */
const TASK_NOTIFICATION = "<task-notification>";

export const claudeCode: Host = {
  name: "claude-code",

  read(input, header) {
    switch (input.hook_event_name) {
      case "PreToolUse": {
        const asks = MODES_THAT_ASK.has(input.permission_mode ?? "default");
        const canAsk = asks && header(hookHeaders.entrypoint) !== HEADLESS;
        return { kind: "call", use: readToolUse(input, header), canAsk };
      }
      case "PostToolUse": {
        const use = readToolUse(input, header);
        const output = shownPartOf(use.tool, input.tool_response ?? null);
        return { kind: "result", use, output, failed: false, remedy: "replace" };
      }
      case "PostToolUseFailure": {
        const use = readToolUse(input, header);
        return { kind: "result", use, output: input.error ?? null, failed: true, remedy: "none" };
      }
      case "UserPromptSubmit":
        return readPrompt(input, header);
    }
  },

  change({ tool_name: tool, tool_input: original, tool_response: response }, { question, input, output }) {
    const specific: JsonObject = {};
    if (question) Object.assign(specific, { permissionDecision: "ask", permissionDecisionReason: question });
    if (input) specific.updatedInput = { ...splitCaption(tool, objectOr(original)).caption, ...input };
    if (output !== undefined) {
      const isPart = typeof tool === "string" && EDITING_TOOLS.has(tool) && isJsonObject(output);
      Object.assign(specific, replacementOf(tool, isPart ? { ...objectOr(response), ...output } : output));
    }
    return { hookSpecificOutput: specific };
  },
};

export function readToolUse(input: JsonObject, header: Header): ToolUse {
  const { cwd, transcript_path: transcript, ...use } = parseInput(toolUseSchema, input);
  return {
    tool: use.tool_name,
    input: splitCaption(use.tool_name, use.tool_input).rest,
    workspace: workspaceOf({ cwd, transcript }, header),
    reference: use.tool_use_id ?? randomUUID(),
    server: use.mcp_server,
  };
}

/** A model words a command's caption anew when it retries, and the retry must still join the held call. */
function splitCaption(tool: Json | undefined, input: JsonObject): { caption?: JsonObject; rest: JsonObject } {
  const { description, ...rest } = input;
  return tool === "Bash" && description !== undefined ? { caption: { description }, rest } : { rest: input };
}

export function promptOf(input: JsonObject): string {
  return parseInput(promptSchema, input).prompt;
}

function readPrompt(input: JsonObject, header: Header): HostEvent {
  const text = promptOf(input);
  const [start, end] = [text.indexOf("<result>"), text.lastIndexOf("</result>")];
  if (!text.startsWith(TASK_NOTIFICATION) || start < 0 || end < start) {
    return {
      kind: "prompt",
      text,
    };
  }

  const use = readToolUse({ ...input, tool_name: "Agent", tool_input: {} }, header);
  const output = text.slice(start + "<result>".length, end);
  return { kind: "result", use, output, failed: false, remedy: "stop" };
}

function shownPartOf(tool: string, response: Json): Json {
  if (!EDITING_TOOLS.has(tool) || !isJsonObject(response)) return response;
  return Object.fromEntries(Object.entries(response).filter(([key]) => !FOR_THE_DIFF.has(key)));
}
