import { sdk } from "./sdk-snippets";
import * as snippets from "./snippets";

export interface Client {
  id: string;
  name: string;
  /** What to do with the snippets. */
  instructions: string;
  snippets(input: snippets.SnippetInput): snippets.Snippet[];
  /** When the client, set up as the snippets say, gives up on a call. */
  timeoutSeconds: number;
  /** Where that figure comes from. */
  timeoutNote: string;
  waitSeconds: number;
}

const ASSUMED = {
  timeoutSeconds: 60,
  timeoutNote: "This client is assumed to give up after 60 s, as the TypeScript MCP SDK does.",
  waitSeconds: 45,
};

export const clients: [Client, ...Client[]] = [
  {
    id: "claude-code",
    name: "Claude Code",
    instructions: "Run this in a terminal, then start a new session.",
    snippets: snippets.claudeCode,
    timeoutSeconds: 300,
    timeoutNote:
      "Claude Code gives up after 5 minutes of silence, and moves a call to the background after 2.",
    waitSeconds: 100,
  },
  {
    id: "cursor",
    name: "Cursor",
    instructions: "Add the server to this file, then restart Cursor.",
    snippets: snippets.cursor,
    ...ASSUMED,
  },
  {
    id: "vs-code",
    name: "VS Code",
    instructions: "Run “MCP: Open User Configuration” from the Command Palette, and add the server.",
    snippets: snippets.vsCode,
    ...ASSUMED,
  },
  {
    id: "codex",
    name: "Codex",
    instructions: "Add this table to the file, then restart Codex.",
    snippets: snippets.codex,
    timeoutSeconds: 300,
    timeoutNote: "The snippet lets Codex wait 300 s for a call. Older versions default to 60.",
    waitSeconds: 240,
  },
  {
    id: "sdk",
    name: "TypeScript SDK",
    instructions:
      "For an application’s own functions: install zod and Gatehouse’s package, as docs/install.md shows, and run this script. Its first run offers the tool, which then waits on this page for your review.",
    snippets: sdk,
    timeoutSeconds: Number.POSITIVE_INFINITY,
    timeoutNote: "The SDK waits until a person decides, whatever the agent’s wait.",
    waitSeconds: 45,
  },
  {
    id: "python",
    name: "Python",
    instructions: "Install version 2 of the mcp package, then run this script.",
    snippets: snippets.python,
    timeoutSeconds: 300,
    timeoutNote: "The script waits 300 s for an answer.",
    waitSeconds: 240,
  },
  {
    id: "spring-ai",
    name: "Spring AI",
    instructions:
      "Add spring-ai-starter-mcp-client, version 2.0.1 or later, these settings, and this class in your application’s package.",
    snippets: snippets.springAi,
    timeoutSeconds: 60,
    timeoutNote:
      "The settings raise Spring AI’s time-out to 60 s. At its default of 20 s, use a wait of 5 s.",
    waitSeconds: 45,
  },
  {
    id: "stdio",
    name: "stdio",
    instructions:
      "For a client that can only start programs: install Gatehouse beside it, and add this to its settings.",
    snippets: snippets.stdio,
    ...ASSUMED,
  },
  {
    id: "curl",
    name: "curl",
    instructions: "Run this in a terminal. GET /api/v1/tools lists the tools and their arguments.",
    snippets: snippets.curl,
    timeoutSeconds: Number.POSITIVE_INFINITY,
    timeoutNote: "curl has no time-out, so any wait fits.",
    waitSeconds: 45,
  },
];

/** A call that is approved at the last moment gets `overrunSeconds` more to finish before the gate answers. */
export function waitFits(client: Client, waitSeconds: number, overrunSeconds: number): boolean {
  return waitSeconds + overrunSeconds < client.timeoutSeconds;
}
