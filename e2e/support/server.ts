import { randomBytes } from "node:crypto";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/test/free-port";
import { Command, type CommandOptions } from "./command";
import { copyMigratedData } from "./migrated-data";

export interface ServerOptions extends CommandOptions {
  /** The configuration file, as an object or as its text. It is written into `folder`. */
  config?: object | string;
  /** More flags for `gatehouse start`. They override the usual ones. */
  args?: string[];
  /** Starts on a copy of an empty, migrated database, which spares creating one. */
  migrated?: boolean;
}

export const READY = /Gatehouse is ready at (\S+)\n/;

/** Starts the built product (`npm run build`) on a new data directory, and waits until it is healthy. */
export async function startGatehouse(options: ServerOptions = {}): Promise<Gatehouse> {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-e2e-"));
  if (options.uid) await chown(folder, options.uid, options.uid);
  const server = new Gatehouse(folder, await freePort(), options);
  try {
    if (options.migrated) await copyMigratedData(server.dataDir);
    await server.restart();
  } catch (error) {
    await server.stop();
    throw error;
  }
  return server;
}

export class Gatehouse {
  /** The same across restarts, so pages and clients stay valid. */
  url = "";
  /** The link that creates the first admin, if the latest start printed one. */
  firstAdminLink: string | undefined;
  readonly adminToken = randomBytes(24).toString("hex");
  /** A scratch folder that holds the data directory and the configuration file. */
  readonly folder: string;
  readonly dataDir: string;
  readonly port: number;
  readonly #runs: Command[] = [];
  #options: ServerOptions;

  constructor(folder: string, port: number, options: ServerOptions) {
    this.folder = folder;
    this.dataDir = join(folder, "data");
    this.port = port;
    this.#options = options;
  }

  /** Everything printed, by all starts so far. */
  get output(): string {
    return this.#runs.map((run) => run.output).join("");
  }

  /** The latest start. */
  get process(): Command {
    return this.#runs.at(-1);
  }

  /** Stops it cleanly if it runs, then starts it on the same data and port, with any options changed. */
  async restart(changes: ServerOptions = {}): Promise<void> {
    await this.process?.signal("SIGTERM");
    this.#options = { ...this.#options, ...changes };
    const env = { GATEHOUSE_ADMIN_TOKEN: this.adminToken, ...this.#options.env };
    this.#runs.push(new Command(["start", ...(await this.#flags())], { ...this.#options, env }));

    this.url = await this.process.printed(READY);
    this.firstAdminLink = /first admin.*\n\s*(http\S+)/.exec(this.process.output)?.[1];
    await this.#untilHealthy();
  }

  /** `kill -9`. The data stays, and `restart` brings it back. */
  async kill(): Promise<void> {
    await this.process.signal("SIGKILL");
  }

  /** Stops it and removes its data. */
  async stop(): Promise<void> {
    await this.process?.signal("SIGTERM");
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  async #flags(): Promise<string[]> {
    const { config, args = [] } = this.#options;
    const flags = ["--data-dir", this.dataDir, "--port", String(this.port), ...args];
    if (config === undefined) return flags;

    const path = join(this.folder, "gatehouse.yaml");
    await writeFile(path, typeof config === "string" ? config : JSON.stringify(config));
    return ["--config", path, ...flags];
  }

  async #untilHealthy(): Promise<void> {
    for (let attempt = 0; attempt < 600; attempt++) {
      const response = await fetch(`${this.url}/api/health`);
      await response.arrayBuffer();
      if (response.ok) return;
      await sleep(100);
    }
    throw new Error(`Gatehouse did not become healthy:\n${this.output}`);
  }
}

export const demoLinkOf = (server: Gatehouse) =>
  /enter the demo:\n\s*(http\S+)/.exec(server.process.output)[1];
