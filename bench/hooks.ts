import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "undici";
import { claudeCodeHooks } from "@/lib/hooks/host-settings";
import { CLAUDE_CODE_HOOK_PATH } from "@/lib/hooks/wire";
import { quantile } from "./load";
import type { Servers } from "./servers";
import { table } from "./table";

const PROJECT = "/home/dev/shop";
const FILE = `${PROJECT}/src/orders.ts`;
const REQUESTS_PER_ROUND = 100;
const PROCESSES_PER_ROUND = 10;

type Event = { hook_event_name: string; [field: string]: unknown };

function sourceCode(bytes: number): string {
  const lineAt = (index: number) =>
    `export const total${index} = (order: Order) => order.price * ${index};\n`;
  return Array.from({ length: bytes / 50 }, (_, index) => lineAt(index))
    .join("")
    .slice(0, bytes);
}

function before(tool_name: string, tool_input: object): Event {
  return { hook_event_name: "PreToolUse", tool_name, tool_input };
}

function afterRead(bytes: number): Event {
  const tool_response = { type: "text", file: { filePath: FILE, content: sourceCode(bytes) } };
  return { ...before("Read", { file_path: FILE }), hook_event_name: "PostToolUse", tool_response };
}

const EVENTS: Record<string, Event> = {
  "Before a Read": before("Read", { file_path: FILE }),
  "Before a command": before("Bash", { command: "git status --short && npm test -- orders | tail -n 20" }),
  "Before an Edit": before("Edit", { file_path: FILE, old_string: "price", new_string: sourceCode(200) }),
  "Before a Write of 100 kB": before("Write", { file_path: FILE, content: sourceCode(100_000) }),
  "After a Read of 2 kB": afterRead(2000),
  "After a Read of 100 kB": afterRead(100_000),
  "A prompt": { hook_event_name: "UserPromptSubmit", prompt: "Make the failing test in orders pass." },
};

/** One event at a time, as a coding agent sends them: over an open connection, and through the installed hook. */
export async function measureHooks(servers: Servers, rounds: number): Promise<string> {
  const { origin } = new URL((await servers.gatehouse({ sources: {} }))("", "").url);
  const folder = await servers.folder();
  const [script, tokenFile] = [join(folder, "hook.js"), join(folder, "token")];
  await writeFile(tokenFile, servers.token);
  await copyFile(join(import.meta.dirname, "../dist/hook.js"), script);
  const node = process.execPath;
  const hooks = claudeCodeHooks({ form: "command", url: origin, waitSeconds: 0, node, script, tokenFile });
  const [handler] = hooks.PreToolUse.flatMap((group) => group.hooks);
  const command = handler?.type === "command" ? handler.command : "";

  const client = new Client(origin);
  servers.onStop(() => client.close());
  const headers = { authorization: `Bearer ${servers.token}`, "content-type": "application/json" };
  const post = async (body: string) =>
    (await client.request({ method: "POST", path: CLAUDE_CODE_HOOK_PATH, headers, body })).body.text();
  const runHook = (input: string) =>
    spawnSync("/bin/sh", ["-c", command], { input, encoding: "utf8" }).stdout;

  const rows: string[][] = [];
  for (const [name, event] of Object.entries(EVENTS)) {
    await timeEach(REQUESTS_PER_ROUND * 3, event, post);
    const onServer = await timeEach(rounds * REQUESTS_PER_ROUND, event, post);
    const inAll = await timeEach(rounds * PROCESSES_PER_ROUND, event, runHook);
    const figures = [quantile(onServer, 0.5), quantile(onServer, 0.99), quantile(inAll, 0.5)];
    rows.push([name, ...figures.map((ms) => ms.toFixed(1))]);
  }

  const env = { ...process.env, NODE_EXTRA_CA_CERTS: "" };
  const bareNode = () => spawnSync(node, ["-p", "'{}'"], { env, encoding: "utf8" }).stdout;
  const starts = await timeEach(rounds * PROCESSES_PER_ROUND, { hook_event_name: "" }, bareNode);
  rows.push(["Node.js starting, for comparison", "", "", quantile(starts, 0.5).toFixed(1)]);
  return table("Hooks", ["Event", "Request p50 ms", "Request p99 ms", "Installed hook p50 ms"], rows);
}

async function timeEach(count: number, event: Event, send: (body: string) => string | Promise<string>) {
  const times: number[] = [];
  for (let sent = 0; sent < count; sent++) {
    const body = JSON.stringify({ cwd: PROJECT, tool_use_id: randomUUID(), ...event });
    const started = performance.now();
    const reply = await send(body);
    times.push(performance.now() - started);
    if (reply.trim() !== "{}") throw new Error(`The gate objected to a ${event.hook_event_name}: ${reply}`);
  }
  return times;
}
