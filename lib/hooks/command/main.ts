import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { refusals } from "../hosts/refusals";
import { type HostName, hookHeaders } from "../wire";
import { askGate } from "./ask-gate";
import { destinationOf } from "./mcp-servers";
import { readHost, readOptions } from "./options";

// This runs twice for every tool call. With no `import` left in it, the bundle is also CommonJS, which starts sooner.
const { readFileSync } = process.getBuiltinModule("node:fs");
const { homedir } = process.getBuiltinModule("node:os");

/** The only exit code with which every host, of every version, stops a call. */
const BLOCK = 2;

let host: HostName | undefined;
let event: JsonObject | undefined;
let hasAnswered = false;

const fail = (error: Error) => refuse(`GATE_UNAVAILABLE: ${error.message}`);
process.on("uncaughtException", fail);
run(process.argv.slice(2)).catch(fail);

async function run(args: string[]): Promise<void> {
  host = readHost(args);
  const { url, tokenFile, deadline } = readOptions(args);
  const late = `GATE_UNAVAILABLE: Gatehouse at ${url.origin} did not answer within ${deadline} seconds.`;
  // The host's own time-out has been running since this process started.
  setTimeout(() => refuse(late), (deadline - process.uptime()) * 1000);

  const body = await readInput();
  event = parseEvent(body);
  const { CLAUDE_PROJECT_DIR = "", CLAUDE_CODE_ENTRYPOINT: entrypoint = "" } = process.env;
  // Codex names no project, but starts its hooks there. Gemini CLI sets Claude Code's variable.
  const project = host === "codex" ? process.cwd() : CLAUDE_PROJECT_DIR;
  const headers = {
    authorization: `Bearer ${readToken(tokenFile)}`,
    [hookHeaders.project]: encodeURIComponent(project),
    [hookHeaders.home]: encodeURIComponent(homedir()),
    [hookHeaders.deadline]: String(deadline),
    [hookHeaders.entrypoint]: encodeURIComponent(entrypoint),
    [hookHeaders.mcpServer]: destinationOf(host, event, url, project) ?? "",
  };
  const reply = await askGate(url, host, headers, body);
  if (reply.unread) refuse(reply.unread);
  else answer(process.stdout, reply.text, 0);
}

async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function parseEvent(body: Buffer): JsonObject {
  try {
    const parsed = JSON.parse(new TextDecoder().decode(body));
    if (isJsonObject(parsed) && typeof parsed.hook_event_name === "string") return parsed;
  } catch {
    // The parser's own message quotes the input.
  }
  throw new Error("The hook's input is not a JSON object with a hook_event_name.");
}

function readToken(file: string): string {
  let token: string;
  try {
    token = readFileSync(file, "utf8").trim();
  } catch (error) {
    throw new Error(`The token file ${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new Error(`The token file ${file} must hold the token and nothing else.`);
  return token;
}

/** An exit code cannot withhold a result, so it is used only where the event is not known. */
function refuse(reason: string): void {
  if (host && event) answer(process.stdout, JSON.stringify(refusals[host](event, reason)), 0);
  else answer(process.stderr, reason, BLOCK);
}

function answer(stream: NodeJS.WriteStream, text: string, exitCode: number): void {
  if (hasAnswered) return;
  hasAnswered = true;
  stream.write(`${text}\n`, () => process.exit(exitCode));
}
