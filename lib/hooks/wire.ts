/** What the installed hook and the gate agree on. The hook is started for every call, so this file imports nothing. */

export const HOST_NAMES = ["claude-code", "codex", "gemini"] as const;
export type HostName = (typeof HOST_NAMES)[number];

export const hookPath = (host: HostName) => `/api/v1/hooks/${host}`;

export const CLAUDE_CODE_HOOK_PATH = hookPath("claude-code");

export const hookHeaders = {
  /** The project's root folder, percent-encoded. */
  project: "gatehouse-project",
  /** The user's home folder, percent-encoded. */
  home: "gatehouse-home",
  /** After how many seconds the caller gives up. The gate answers before then, whatever the agent's `wait`. */
  deadline: "gatehouse-deadline",
  /** How Claude Code was started, which tells whether anyone is at a terminal. */
  entrypoint: "gatehouse-entrypoint",
  /** A `Destination`. */
  mcpServer: "gatehouse-mcp-server",
  /** On a reply: the gate could not read the event, so only the caller can put the refusal in the right shape. */
  unread: "gatehouse-unread",
} as const;

/** Where the host's own configuration says that the server of an MCP tool is. */
export type Destination = "gate" | "elsewhere";
