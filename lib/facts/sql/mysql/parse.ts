import { once } from "node:events";
import { packageLoader } from "@/lib/core/package-loader";
import type { Parsed } from "../tree";

const TIME_LIMIT_MS = 2000;

/**
 * sqlparser-rs makes no promise about its time, and a stack overflow ruins its WebAssembly instance for good.
 * So it has a thread of its own, which ends on anything but a syntax error and is then replaced.
 */
const THREAD = `
const { parentPort, workerData } = require("node:worker_threads");
// A panic would print to the log, and may quote the statement.
console.error = () => {};
const parser = require(workerData);
const script = new (require("node:vm").Script)("parseNext()");
const withoutNoise = (key, value) => (key === "span" || key.endsWith("_token") ? undefined : (value ?? undefined));

parser.init().then(() => parentPort.on("message", (sql) => {
  globalThis.parseNext = () => JSON.stringify(parser.parse(sql, "mysql"), withoutNoise);
  try {
    parentPort.postMessage(script.runInThisContext({ timeout: ${TIME_LIMIT_MS} }));
  } catch (error) {
    if (!/^sql parser error: (?!recursion limit)/.test(error.message)) throw new Error("The parser gave up");
    parentPort.postMessage(null);
  }
}));`;

let thread: import("node:worker_threads").Worker | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

export function parseMysql(sql: string): Promise<Parsed> {
  const turn = lastTurn.then(() => ask(sql));
  lastTurn = turn;
  return turn;
}

async function ask(sql: string): Promise<Parsed> {
  try {
    thread ??= startThread();
    thread.ref();
    thread.postMessage(sql);
    const [tree] = await once(thread, "message");
    thread.unref();
    return tree === null ? { failure: "invalid" } : { statements: JSON.parse(tree) };
  } catch {
    thread = undefined;
    return { failure: "beyond" };
  }
}

function startThread() {
  const load = packageLoader();
  // Loaded out of a bundler's sight, which may take the thread's code for the name of a file.
  const { Worker }: typeof import("node:worker_threads") = load("node:worker_threads");
  return new Worker(THREAD, {
    eval: true,
    execArgv: [],
    workerData: load.resolve("@guanmingchiu/sqlparser-ts"),
  });
}
