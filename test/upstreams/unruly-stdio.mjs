// A hand-made 2025-era stdio server whose tools misbehave on request. Usage: unruly-stdio.mjs [stubborn]
import { spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { createInterface } from "node:readline";

const STUBBORN = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); console.log('ready')";

const write = (line) => process.stdout.write(`${line}\n`);
const send = (message) => write(JSON.stringify({ ...message, jsonrpc: "2.0" }));
const say = (id, text) => send({ result: { content: [{ type: "text", text }] }, id });
const stayAlive = () => setInterval(() => {}, 1000);

const awaited = new Map();
const parked = [];
let lastQuestion = 0;

function askClient(method, params) {
  const id = `q${++lastQuestion}`;
  send({ id, method, params });
  return new Promise((resolve) => awaited.set(id, resolve));
}

function startDescendant(detached) {
  const descendant = spawn(process.execPath, ["-e", STUBBORN], {
    detached,
    stdio: ["ignore", "pipe", "ignore"],
  });
  return new Promise((resolve) => descendant.stdout.once("data", () => resolve(descendant.pid)));
}

const tools = {
  echo: (id, _args, line) => write(`{"jsonrpc":"2.0","id":${id},"result":{"structuredContent":${line}}}`),
  raw: (id, { line }) => write(line.replace("$ENVELOPE", `"jsonrpc":"2.0","id":${id}`)),
  large: (id, { length }) => say(id, "x".repeat(length)),
  environment: (id) => say(id, JSON.stringify(process.env)),
  noisy(id) {
    process.stderr.write("private ".repeat(100_000));
    for (const line of ["", "Listening…", "[info] up", "{oops", "null", `{"id":${id},"result":{}}`])
      write(line);
    say(id, "heard");
  },
  park: (id) => parked.push(id),
  tick: (id) => {
    for (const progressToken of parked)
      send({ method: "notifications/progress", params: { progressToken, progress: 1 } });
    say(id, "ticked");
  },
  release(id) {
    for (const waiting of [...parked.splice(0), id]) say(waiting, "released");
  },
  async ask(id, { method, params }) {
    send({ method: "notifications/message", params: { level: "info", data: "asking" } });
    const { result, error } = await askClient(method, params);
    say(id, JSON.stringify(result ?? error.code));
  },
  exit(id, { code, answerFirst }) {
    if (answerFirst) say(id, "goodbye");
    process.exit(code);
  },
  deafen(id, { closeInput }) {
    stayAlive();
    input.pause();
    if (closeInput) closeSync(0);
    say(id, "deaf");
  },
  async family(id, { detached }) {
    say(id, JSON.stringify([process.pid, await startDescendant(detached)]));
  },
};

const definitionOf = (name) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { destructiveHint: false },
});

if (process.argv[2] === "stubborn") {
  process.on("SIGTERM", () => {});
  stayAlive();
}

write("Starting the unruly server");
const input = createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  if (method === "initialize")
    send({ id, result: { protocolVersion: "2024-11-05", capabilities: { tools: {} } } });
  else if (method === "tools/list") send({ id, result: { tools: Object.keys(tools).map(definitionOf) } });
  else if (method === "tools/call") tools[params.name](id, params.arguments, line);
  else awaited.get(id)?.(message);
});
