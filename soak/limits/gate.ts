import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { type Body, bytesOf } from "./bodies";
import { DONE } from "./probe";

export const HEAP_CAP_MB = 512;
export const AGENT_TOKEN = "the-token-of-the-agent-that-tries-limits";
const READY_WITHIN_MS = 60_000;

export interface Reply {
  status: number;
  text: string;
}

export interface Sending {
  token?: string;
  /** Sent with no Content-Length. */
  chunked?: boolean;
  method?: "GET" | "POST" | "DELETE";
}

/** A gate in a process of its own, whose heap is capped. */
export class Gate {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  #origin = "";

  constructor(program: string, environment: Record<string, string>) {
    const env = { PATH: process.env.PATH, NODE_ENV: "production" as const, ...environment };
    const execArgv = [`--max-old-space-size=${HEAP_CAP_MB}`];
    this.#child = fork(program, { env, execArgv, stdio: ["ignore", "ignore", "inherit", "ipc"] });
    this.#exited = once(this.#child, "exit");
  }

  async ready(): Promise<void> {
    this.#origin = String(await this.#nextMessage());
    for (const giveUpAt = Date.now() + READY_WITHIN_MS; !(await this.serves()); await sleep(100)) {
      if (Date.now() > giveUpAt) throw new Error("The gate does not serve calls.");
    }
  }

  async serves(): Promise<boolean> {
    const replies = await Promise.all(["http__read", "stdio__read"].map((tool) => this.call(tool, {})));
    return replies.every(({ text }) => DONE.test(text));
  }

  async usage(): Promise<{ cpuMs: number; peakMb: number }> {
    this.#child.send("usage", () => {});
    const { userCPUTime, systemCPUTime, maxRSS } = (await this.#nextMessage()) as NodeJS.ResourceUsage;
    return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
  }

  async send(path: string, body?: object | Body, sending: Sending = {}): Promise<Reply> {
    const { token = AGENT_TOKEN, chunked, method = body ? "POST" : "GET" } = sending;
    const content = body && bytesOf(body);
    const length = content && !chunked ? { "content-length": String(content.length) } : {};
    const response = await request(`${this.#origin}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, accept: "application/json", ...length },
      body: content?.stream,
    });
    return { status: response.statusCode, text: await response.body.text() };
  }

  call(tool: string, args: object, token?: string): Promise<Reply> {
    return this.send("/v1/calls", { tool, arguments: args, waitSeconds: 0 }, { token });
  }

  /** The token of a run that has used nothing yet. */
  async newRun(): Promise<string> {
    const { status, text } = await this.send("/v1/runs", { subject: "limits" });
    if (status >= 300) throw new Error(`No run was started: ${text}`);
    return JSON.parse(text).token;
  }

  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await this.#exited;
  }

  async #nextMessage(): Promise<unknown> {
    const died = this.#exited.then(() => Promise.reject(new Error("The gate's process has ended.")));
    const [message] = await Promise.race([once(this.#child, "message"), died]);
    return message;
  }
}
