import { CLAUDE_CODE_HOOK_PATH, hookHeaders } from "./wire";

export const HOOK_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit"] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

interface Target {
  /** The gate's address, such as `http://127.0.0.1:3000`. */
  url: string;
  /** The agent's `wait`. */
  waitSeconds: number;
}

/** Runs `dist/hook.js`, which fails closed on every version of the host. Paths are absolute, or begin with `~/`. */
export interface CommandForm extends Target {
  form: "command";
  script: string;
  tokenFile: string;
  /** The Node.js program. Defaults to the one on the PATH. */
  node?: string;
}

/** Needs nothing installed, but fails closed only on hosts that know `onFailure`. */
export interface HttpForm extends Target {
  form: "http";
  /** The environment variable that holds the agent's token. */
  tokenVariable: string;
}

export type HookHandler = { timeout: number; onFailure: "block" } & (
  | { type: "command"; command: string }
  | { type: "http"; url: string; headers: Record<string, string>; allowedEnvVars: string[] }
);

export type HostHooks = Record<HookEvent, { matcher?: string; hooks: HookHandler[] }[]>;

/** What the gate gets to judge a call or inspect a result, on top of any wait for a person. */
const SECONDS_TO_ANSWER = 10;
/** The host's time-out comes this much after our deadline, so that it is our refusal that it hears. */
const SECONDS_TO_SPARE = 10;

/** An agent may wait for weeks, which would overflow the timers of the host and the hook. */
const LONGEST_WAIT_SECONDS = 86_400;

/** The `hooks` block of Claude Code's settings. */
export function claudeCodeHooks(options: CommandForm | HttpForm): HostHooks {
  const handlers = (waitSeconds: number) => [handlerFor(options, waitSeconds + SECONDS_TO_ANSWER)];
  return {
    PreToolUse: [{ matcher: "*", hooks: handlers(Math.min(options.waitSeconds, LONGEST_WAIT_SECONDS)) }],
    PostToolUse: [{ matcher: "*", hooks: handlers(0) }],
    PostToolUseFailure: [{ matcher: "*", hooks: handlers(0) }],
    UserPromptSubmit: [{ hooks: handlers(0) }],
  };
}

/** Whether a handler found in someone's settings is ours, in either form and for whichever gate. */
export function isGatehouseHandler({ command, url }: { command?: unknown; url?: unknown }): boolean {
  if (typeof url === "string") return url.endsWith(CLAUDE_CODE_HOOK_PATH);
  return typeof command === "string" && /hook\.js['"]? claude-code --url /.test(command);
}

function handlerFor(options: CommandForm | HttpForm, deadline: number): HookHandler {
  const gate = options.url.replace(/\/+$/, "");
  const failClosed = { timeout: deadline + SECONDS_TO_SPARE, onFailure: "block" } as const;

  if (options.form === "command") {
    const { node = "node", script, tokenFile } = options;
    const flags = ["--url", gate, "--token-file", tokenFile, "--deadline", String(deadline)];
    const command = [node, script, "claude-code", ...flags].map(quoteForShell).join(" ");
    // Loading extra certificates takes Node.js longer than all the rest, and plain HTTP needs none.
    const environment = gate.startsWith("http:") ? "NODE_EXTRA_CA_CERTS= " : "";
    // Only exit code 2 blocks. Without this, a missing Node.js or script would let every call through.
    return { type: "command", command: `${environment}${command} || exit 2`, ...failClosed };
  }

  return {
    type: "http",
    url: gate + CLAUDE_CODE_HOOK_PATH,
    headers: {
      authorization: `Bearer $${options.tokenVariable}`,
      [hookHeaders.entrypoint]: "$CLAUDE_CODE_ENTRYPOINT",
      [hookHeaders.deadline]: String(deadline),
    },
    allowedEnvVars: [options.tokenVariable, "CLAUDE_CODE_ENTRYPOINT"],
    ...failClosed,
  };
}

function quoteForShell(word: string): string {
  if (word.startsWith("~/")) return `~/${quoteForShell(word.slice(2))}`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
