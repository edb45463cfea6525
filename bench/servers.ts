import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { freePort } from "@/test/free-port";
import type { Target } from "./clients";
import { commandFor } from "./stdio-link";

export const MCP_PROXY_VERSION = "6.11.8";
export const PORTKEY_VERSION = "1.15.2";

type Config = { sources: object; rules?: object[]; providers?: object };
type Environment = Record<string, string>;
type Gate = (path: string, source: string) => Target;

/** Everything that the benchmark runs, each in a process of its own on loopback. */
export class Servers {
  readonly token = randomBytes(24).toString("hex");
  readonly adminToken = randomBytes(24).toString("hex");
  readonly #cleanUps: (() => unknown)[] = [];
  readonly #children = new Map<string, ChildProcess>();

  upstream(): Promise<string> {
    return this.#start((port) => commandFor("upstream.ts", port));
  }

  passThrough(upstream: string): Promise<string> {
    return this.#start((port) => commandFor("pass-through.ts", port, upstream));
  }

  chatProvider(): Promise<string> {
    return this.#start((port) => commandFor("chat-provider.ts", port));
  }

  async portkey(): Promise<string> {
    const name = "@portkey-ai/gateway";
    const program = join(await installPeer(name, PORTKEY_VERSION), name, "build/start-server.js");
    const preload = join(import.meta.dirname, "loopback-only.cjs");
    return this.#start((port) => [
      process.execPath,
      "--require",
      preload,
      program,
      `--port=${port}`,
      "--headless",
    ]);
  }

  async mcpProxy(): Promise<string> {
    const program = join(await installPeer("mcp-proxy", MCP_PROXY_VERSION), ".bin/mcp-proxy");
    const flags = ["--host", "127.0.0.1", "--server", "stream", "--no-eventStore"];
    return this.#start((port) => [program, ...flags, "--port", port, "--", ...commandFor("upstream.ts")]);
  }

  /**
   * The built product with its embedded database, and one agent that may use everything. No setting
   * is changed from its default. Returns how to reach one source's tools through one endpoint.
   */
  async gatehouse(config: Config, environment: Environment = {}): Promise<Gate> {
    const { token } = this;
    const configFile = join(await this.folder(), "gatehouse.json");
    await writeFile(
      configFile,
      JSON.stringify({ ...config, agents: { bench: { token, tools: ["*"], models: ["*"] } } }),
    );
    const origin = await this.#startGatehouse(["--config", configFile], environment);
    return (path, source) => ({ url: origin + path, token, prefix: `${source}__` });
  }

  /** The same, and the origin of a second process. They share a PostgreSQL that syncs to disk. */
  async replicas(config: Config): Promise<[Gate, string]> {
    const database = await startEmbeddedDatabase(await this.folder());
    this.onStop(database.stop);
    const environment = { DATABASE_URL: database.url, GATEHOUSE_SECRET: randomBytes(24).toString("hex") };
    return [await this.gatehouse(config, environment), await this.#startGatehouse([], environment)];
  }

  /** With nothing set up, on a data directory that may have been used before. */
  gatehouseOn(dataDir: string, flags: string[] = []): Promise<string> {
    return this.#startGatehouse(flags, {}, dataDir);
  }

  pidOf(url: string): number {
    return Number(this.#children.get(new URL(url).origin)?.pid);
  }

  async stopOne(url: string): Promise<void> {
    const child = this.#children.get(new URL(url).origin);
    if (child?.kill()) await once(child, "exit");
  }

  async folder(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), "gatehouse-bench-"));
    this.onStop(() => rm(folder, { recursive: true, force: true }));
    return folder;
  }

  onStop(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** In the reverse order of starting. */
  async stop(): Promise<void> {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
  }

  async #startGatehouse(flags: string[], environment: Environment, dataDir?: string): Promise<string> {
    const program = join(import.meta.dirname, "../bin/gatehouse.mjs");
    const args = ["start", ...flags, "--data-dir", join(dataDir ?? (await this.folder()), "data")];
    return this.#start((port) => [process.execPath, program, ...args, "--port", port], environment);
  }

  async #start(
    commandOn: (port: string) => [string, ...string[]],
    environment: Environment = {},
  ): Promise<string> {
    const port = String(await freePort());
    const [program, ...args] = commandOn(port);
    const child = spawn(program, args, {
      env: {
        PATH: process.env.PATH,
        NODE_ENV: "production",
        GATEHOUSE_ADMIN_TOKEN: this.adminToken,
        ...environment,
      },
      stdio: ["ignore", "ignore", "inherit"],
    });
    const origin = `http://127.0.0.1:${port}`;
    this.#children.set(origin, child);
    this.onStop(() => this.stopOne(origin));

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

/** A peer is no dependency of Gatehouse, so it is kept in the user's cache. Returns its `node_modules`. */
async function installPeer(name: string, version: string): Promise<string> {
  const folder = join(homedir(), ".cache", "gatehouse-bench", `${name.replace("/", "-")}-${version}`);
  const modules = join(folder, "node_modules");
  if (!existsSync(join(modules, name))) {
    console.error(`Installing ${name} ${version} into ${folder}`);
    await mkdir(folder, { recursive: true });
    execFileSync("npm", ["install", "--ignore-scripts", "--prefix", folder, `${name}@${version}`]);
  }
  return modules;
}
