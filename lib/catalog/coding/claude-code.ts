import { WORKSPACE, type Workspace } from "@/lib/facts/coding/workspace";
import type { JsonObject } from "@/lib/json/value";
import { prefixOf } from "../names";
import { type CodingTool, definitionOf } from "./definition";
import { CLAUDE_CODE } from "./names";

const text = { type: "string" };
const ANOTHER_TOOL = { tool: text, input: { type: "object" } };
/** What is plainly a command or a file is judged as one, whichever tool takes it. */
const USUAL_KINDS = { "input.command": "shell", "input.file_path": "path", "input.path": "path" } as const;

function changesFile(description: string, argument: string, others: JsonObject): CodingTool {
  const properties = { [argument]: text, ...others };
  return { description, properties, required: argument, files: "writes", kinds: { [argument]: "path" } };
}

const subagent: CodingTool = {
  description: "Starts a subagent. Each of its calls is judged on its own, and its report is inspected.",
  properties: { prompt: text, description: text, subagent_type: text },
  onlyReads: true,
};

/** The host's tools that the gate knows by their own names. */
const NAMED: Record<string, CodingTool> = {
  Bash: {
    description: "Runs a shell command on the developer's machine.",
    properties: { command: text },
    required: "command",
    kinds: { command: "shell" },
  },
  Read: {
    description: "Reads a file.",
    properties: { file_path: text },
    required: "file_path",
    onlyReads: true,
    files: "reads",
    kinds: { file_path: "path" },
  },
  Write: changesFile("Creates or replaces a file.", "file_path", { content: text }),
  Edit: changesFile("Replaces text in a file.", "file_path", { old_string: text, new_string: text }),
  MultiEdit: changesFile("Makes several edits to a file.", "file_path", { edits: { type: "array" } }),
  NotebookEdit: changesFile("Changes a cell of a notebook.", "notebook_path", { new_source: text }),
  Patch: {
    description: "Applies a patch to one file or several, as Codex does.",
    properties: { paths: { type: "array", items: text }, patch: text },
    required: "paths",
    files: "writes",
    kinds: { paths: "path" },
  },
  Glob: {
    description: "Lists the files whose names match a pattern.",
    properties: { pattern: text, path: text },
    onlyReads: true,
    kinds: { path: "path" },
  },
  Grep: {
    description: "Searches the contents of files.",
    properties: { pattern: text, path: text, glob: text },
    onlyReads: true,
    files: "reads",
    kinds: { path: "path", glob: "path" },
  },
  WebFetch: {
    description: "Fetches a web page.",
    properties: { url: text, prompt: text },
    required: "url",
    onlyReads: true,
    zone: "external",
    content: "public",
    kinds: { url: "url" },
  },
  WebSearch: {
    description: "Searches the web.",
    properties: { query: text },
    onlyReads: true,
    zone: "external",
    content: "public",
  },
  Agent: subagent,
  Task: subagent,
};

/** Each of these stands for many of the host's tools, and takes the name of one with its input. */
const GROUPS = {
  Session: {
    description: "Plans, to-do lists, questions and other tools that act only on the conversation.",
    properties: ANOTHER_TOOL,
    onlyReads: true,
  },
  Mcp: {
    description: "A tool of an MCP server that Claude Code reaches without Gatehouse.",
    properties: ANOTHER_TOOL,
    zone: "trusted",
    files: "any",
    kinds: USUAL_KINDS,
  },
  Other: {
    description: "A tool of Claude Code that this version of Gatehouse does not know.",
    properties: ANOTHER_TOOL,
    zone: "trusted",
    files: "any",
    kinds: USUAL_KINDS,
  },
} satisfies Record<string, CodingTool>;

const OF_THE_SESSION = new Set(
  `TodoWrite TodoRead TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop BashOutput KillBash KillShell
  AskUserQuestion EnterPlanMode ExitPlanMode Skill SlashCommand ToolSearch LS LSP StructuredOutput
  ListMcpResourcesTool`.split(/\s+/),
);

export const claudeCodeDefinitions: JsonObject[] = Object.entries({ ...NAMED, ...GROUPS }).map(
  ([name, tool]) => definitionOf(name, tool),
);

export interface GateCall {
  /** As grants and rules name it, such as `claude-code__Bash`. */
  tool: string;
  arguments: JsonObject;
}

/** An input's own `workspace` gains an underscore, as does every name that it could then be taken for. */
const LIKE_WORKSPACE = new RegExp(`^${WORKSPACE}_*$`);

/** The call that the gate judges for one use of a host's tool. Nothing in `toolInput` can pass for the workspace. */
export function toGateCall(toolName: string, toolInput: JsonObject, workspace: Workspace): GateCall {
  const group = groupOf(toolName);
  const { cwd, root, home } = workspace;
  const given = group ? { tool: toolName, input: toolInput } : renamed(toolInput, (name) => `${name}_`);
  return {
    tool: prefixOf(CLAUDE_CODE) + (group ?? toolName),
    arguments: { ...given, [WORKSPACE]: { cwd, root, home } },
  };
}

/** The host's input for arguments that `toGateCall` made, and that a rule or an approver may have changed. */
export function toToolInput(toolName: string, args: JsonObject): JsonObject {
  if (groupOf(toolName)) return args.input as JsonObject;
  const { [WORKSPACE]: _, ...input } = args;
  return renamed(input, (name) => name.slice(0, -1));
}

function groupOf(toolName: string): keyof typeof GROUPS | undefined {
  if (Object.hasOwn(NAMED, toolName)) return undefined;
  if (OF_THE_SESSION.has(toolName)) return "Session";
  return toolName.startsWith("mcp__") || toolName === "ReadMcpResourceTool" ? "Mcp" : "Other";
}

function renamed(input: JsonObject, rename: (name: string) => string): JsonObject {
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [LIKE_WORKSPACE.test(name) ? rename(name) : name, value]),
  );
}
