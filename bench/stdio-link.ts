import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** The command that runs one of the benchmark's own programs. */
export function commandFor(file: string, ...args: string[]): [string, ...string[]] {
  return [process.execPath, "--import", import.meta.resolve("tsx"), join(import.meta.dirname, file), ...args];
}

/** Starts the upstream, and sends it JSON-RPC requests with nothing in between. */
export function openStdioLink(): { send(request: object): Promise<object>; close(): void } {
  const [program, ...args] = commandFor("upstream.ts");
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const waiting = new Map<number, (response: object) => void>();
  let lastId = 0;

  createInterface({ input: child.stdout }).on("line", (line) => {
    const response = JSON.parse(line);
    waiting.get(response.id)?.(response);
    waiting.delete(response.id);
  });

  return {
    send: (request) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve);
        child.stdin.write(`${JSON.stringify({ ...request, id: lastId })}\n`);
      }),
    close: () => child.stdin.end(),
  };
}
