/** What the installed hook and the gate agree on. The hook is started for every call, so this file imports nothing. */

export const CLAUDE_CODE_HOOK_PATH = "/api/v1/hooks/claude-code";

export const hookHeaders = {
  /** The project's root folder. */
  project: "gatehouse-project",
  home: "gatehouse-home",
  /** After how many seconds the caller gives up. The gate answers before then, whatever the agent's `wait`. */
  deadline: "gatehouse-deadline",
} as const;
