import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commandFor } from "./stdio-link";

export const MCP_PROXY_VERSION = "6.11.8";

/** Everything that the benchmark runs, each in a process of its own on loopback. */
export class Servers {
  readonly token = randomBytes(24).toString("hex");
  readonly #children: ChildProcess[] = [];
  #folder: string | undefined;

  upstream(): Promise<string> {
    return this.#start((port) => commandFor("upstream.ts", port));
  }

  passThrough(upstream: string): Promise<string> {
    return this.#start((port) => commandFor("pass-through.ts", port, upstream));
  }

  async mcpProxy(): Promise<string> {
    const program = await installMcpProxy();
    const flags = ["--host", "127.0.0.1", "--server", "stream", "--no-eventStore"];
    return this.#start((port) => [program, ...flags, "--port", port, "--", ...commandFor("upstream.ts")]);
  }

  /** The built product with its embedded database. The file names its sources and one agent, and sets nothing else. */
  async gatehouse(upstream: string): Promise<string> {
    this.#folder = await mkdtemp(join(tmpdir(), "gatehouse-bench-"));
    const configFile = join(this.#folder, "gatehouse.json");
    const config = {
      sources: {
        stdio: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts") },
        http: { kind: "mcp", zone: "internal", url: upstream },
      },
      agents: { bench: { token: this.token, tools: ["stdio__*", "http__*"] } },
    };
    await writeFile(configFile, JSON.stringify(config));

    const program = join(import.meta.dirname, "../bin/gatehouse.mjs");
    const flags = ["--config", configFile, "--data-dir", join(this.#folder, "data")];
    return this.#start((port) => [process.execPath, program, "start", ...flags, "--port", port]);
  }

  async stop(): Promise<void> {
    const running = this.#children.filter((child) => child.exitCode === null && child.kill());
    await Promise.all(running.map((child) => once(child, "exit")));
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true });
  }

  async #start(commandOn: (port: string) => [string, ...string[]]): Promise<string> {
    const port = await freePort();
    const [program, ...args] = commandOn(port);
    const child = spawn(program, args, {
      env: { PATH: process.env.PATH, NODE_ENV: "production" },
      stdio: ["ignore", "ignore", "inherit"],
    });
    this.#children.push(child);

    const origin = `http://127.0.0.1:${port}`;
    for (let attempt = 0; attempt < 600 && child.exitCode === null; attempt++) {
      const status = await fetch(`${origin}/api/health`).then(
        ({ status }) => status,
        () => 503,
      );
      if (status !== 503) return origin;
      await sleep(100);
    }
    throw new Error(`This did not start: ${[program, ...args].join(" ")}`);
  }
}

/** The peer is no dependency of Gatehouse, so it is kept in the user's cache. */
async function installMcpProxy(): Promise<string> {
  const folder = join(homedir(), ".cache", "gatehouse-bench", `mcp-proxy-${MCP_PROXY_VERSION}`);
  const program = join(folder, "node_modules/.bin/mcp-proxy");
  if (!existsSync(program)) {
    console.error(`Installing mcp-proxy ${MCP_PROXY_VERSION} into ${folder}`);
    await mkdir(folder, { recursive: true });
    execFileSync("npm", [
      "install",
      "--ignore-scripts",
      "--prefix",
      folder,
      `mcp-proxy@${MCP_PROXY_VERSION}`,
    ]);
  }
  return program;
}

async function freePort(): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return String(port);
}
