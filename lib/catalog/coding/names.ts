// Browser code may import this file.

/** The built-in client source whose calls come from Claude Code's hooks. */
export const CLAUDE_CODE = "claude-code";

/** The grant that connects an agent to it. */
export const CLAUDE_CODE_TOOLS = `${CLAUDE_CODE}__*`;

export const CODING_SHELL = `${CLAUDE_CODE}__Bash`;

/** Whether a tool's name, or a pattern of them, is about this source and no other. */
export function namesCodingTools(pattern: string): boolean {
  return pattern.startsWith(`${CLAUDE_CODE}__`);
}

/** Gatehouse wrote its definition, which no agent is shown, so there is nothing in it to doubt or to tighten. */
export function isBuiltInTool(tool: { sourceName: string; sourceKind: string }): boolean {
  return tool.sourceName === CLAUDE_CODE && tool.sourceKind === "client";
}
