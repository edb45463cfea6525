import { hash } from "node:crypto";
import { resolve } from "node:path";
import { GatehouseError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/json/stringify";
import { type JsonObject, objectOr } from "@/lib/json/value";
import { promptOf, readToolUse } from "./claude-code";
import type { Header, Host, ToolUse } from "./host";
import { commandAlone, refusalOfChange, textInPlaceOfResult } from "./text-only";

const SHELL = "run_shell_command";

/** Gemini CLI's tools by Claude Code's names, which are the ones that policy knows. */
const TOOLS = new Map([
  ["read_file", "Read"],
  ["write_file", "Write"],
  ["replace", "Edit"],
  ["glob", "Glob"],
  ["list_directory", "Glob"],
  ["grep_search", "Grep"],
  ["google_web_search", "WebSearch"],
  ["invoke_agent", "Agent"],
  ["write_todos", "TodoWrite"],
]);
const ARGUMENTS = new Map([
  ["dir_path", "path"],
  ["include_pattern", "glob"],
]);

export const gemini: Host = {
  name: "gemini",

  read(input, header) {
    switch (input.hook_event_name) {
      case "BeforeTool":
        return { kind: "call", use: readUse(input, header), canAsk: false };
      case "AfterTool": {
        const { llmContent: output = null, error } = objectOr(input.tool_response);
        return {
          kind: "result",
          use: readUse(input, header),
          output,
          failed: Boolean(error),
          remedy: "replace",
        };
      }
      case "BeforeAgent":
        return { kind: "prompt", text: promptOf(input) };
    }
  },

  change(event, { input, output }): JsonObject {
    if (output !== undefined) return { decision: "deny", reason: textInPlaceOfResult(output) };
    if (!input) return {};
    const command = event.tool_name === SHELL ? commandAlone(input) : undefined;
    if (command === undefined) return refusalOfChange("gemini", event);
    return { hookSpecificOutput: { tool_input: { command } } };
  },
};

function readUse(event: JsonObject, header: Header): ToolUse {
  const use = readToolUse(event, header);
  // The host gives a call no id, so its result is known by what was called.
  const reference = hash("sha256", stringifyJson([event.session_id ?? null, use.tool, use.input]));
  const { server_name: server, tool_name: name } = objectOr(event.mcp_context);
  return { ...use, ...(server ? { tool: `mcp__${server}__${name}` } : translate(use)), reference };
}

function translate({ tool, input, workspace }: ToolUse): Partial<ToolUse> {
  if (tool === SHELL) {
    const { command = null, dir_path: folder } = input;
    const cwd = typeof folder === "string" ? resolve(workspace.cwd, folder) : workspace.cwd;
    return { tool: "Bash", input: { command }, workspace: { ...workspace, cwd } };
  }
  if (tool === "web_fetch") return { tool: "WebFetch", input: { ...input, url: onlyUrlIn(input) } };

  const known = TOOLS.get(tool);
  if (!known) return {};
  const renamed = Object.entries(input).filter(([name]) => ARGUMENTS.has(name));
  const added = renamed.map(([name, value]) => [ARGUMENTS.get(name), value]);
  return { tool: known, input: { ...input, ...Object.fromEntries(added) } };
}

/** The tool fetches every address in its prompt, and a call is judged by one. */
function onlyUrlIn({ url = "", prompt = "" }: JsonObject): string {
  const text = typeof url === "string" && typeof prompt === "string" ? `${url} ${prompt}` : "";
  const [first, ...others] = new Set(text.split(/\s+/).filter((word) => word.includes("://")));
  if (first && others.length === 0) return first;
  throw new GatehouseError("INVALID_REQUEST", "Name exactly one URL in each call of web_fetch.");
}
