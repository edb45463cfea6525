import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { setupFailed } from "@/lib/core/errors";

/** Undefined where there is no terminal to ask. What is typed for a `secret` is not shown. */
export async function ask(question: string, { secret = false } = {}): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({
    input: process.stdin,
    output: secret ? nowhere : process.stderr,
    terminal: true,
  });
  const closed = new AbortController();
  terminal.on("close", () => closed.abort());
  if (secret) process.stderr.write(question);
  try {
    return (await terminal.question(question, { signal: closed.signal })).trim();
  } catch {
    throw setupFailed("Interrupted. Nothing was changed.");
  } finally {
    terminal.close();
    if (secret) process.stderr.write("\n");
  }
}

/** Fails unless the person agrees. */
export async function confirm(question: string): Promise<void> {
  const answer = await ask(`${question} [y/N] `);
  if (answer === undefined)
    throw setupFailed("There is no terminal to ask, so nothing was changed. Add --yes.");
  if (!/^y(es)?$/i.test(answer)) throw setupFailed("Nothing was changed.");
}
