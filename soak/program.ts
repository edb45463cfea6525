import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const START_WITHIN_MS = 120_000;

interface Settings {
  command: string[];
  environment?: Record<string, string>;
  logFile: string;
  url: string;
}

/** A server in a process of its own, which comes back on the same port after it was killed. */
export class Program {
  readonly url: string;
  readonly #settings: Settings;
  readonly #log: number;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown[]> = Promise.resolve([]);

  constructor(settings: Settings) {
    this.url = settings.url;
    this.#settings = settings;
    this.#log = openSync(settings.logFile, "a");
  }

  async start(): Promise<void> {
    const [program = "", ...args] = this.#settings.command;
    const env = { PATH: process.env.PATH, NODE_ENV: "production" as const, ...this.#settings.environment };
    this.#child = spawn(program, args, { env, stdio: ["ignore", this.#log, this.#log] });
    this.#exited = once(this.#child, "exit");
    await this.ready();
  }

  async ready(): Promise<void> {
    for (const giveUpAt = Date.now() + START_WITHIN_MS; Date.now() < giveUpAt; await sleep(50)) {
      if (this.#child?.exitCode !== null) break;
      const response = await fetch(`${this.url}/api/health`).catch(() => undefined);
      await response?.body?.cancel();
      if (response && response.status < 500) return;
    }
    throw new Error(`A server is not serving. See ${this.#settings.logFile}`);
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  /** It must not have ended by itself, which a restart would hide. */
  async killAndStart(): Promise<void> {
    this.signal("SIGKILL");
    const [, signal] = await this.#exited;
    if (signal !== "SIGKILL") throw new Error(`A server had crashed. See ${this.#settings.logFile}`);
    await this.start();
  }

  /** Resolves with the exit code. */
  async end(signal: NodeJS.Signals): Promise<unknown> {
    this.signal(signal);
    return (await this.#exited)[0];
  }
}
