import { randomBytes } from "node:crypto";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import { layoutOf } from "@/lib/db/embedded/layout";
import {
  type EmbeddedDatabase,
  locateEmbeddedDatabase,
  startEmbeddedDatabase,
} from "@/lib/db/embedded/start";
import { ensureNginx } from "@/scripts/nginx.mjs";
import { freePort } from "@/test/free-port";
import { Program } from "./program";

const ROOT = join(import.meta.dirname, "..");
const newSecret = () => randomBytes(24).toString("hex");
const loopback = async () => `http://127.0.0.1:${await freePort()}`;

/** Three replicas of the built product on one PostgreSQL that syncs to disk, behind the nginx.conf that we ship. */
export class Cluster {
  readonly secret = newSecret();
  readonly tokens = { admin: newSecret(), metrics: newSecret(), worker: newSecret(), rehearser: newSecret() };
  readonly folder: string;
  readonly upstreamLog: string;
  databaseUrl = "";
  replicas!: [Program, Program, Program];
  upstream!: Program;
  nginx!: Program;
  readonly #programs: Program[] = [];
  #database: EmbeddedDatabase | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.upstreamLog = join(folder, "upstream-calls.log");
  }

  async start(configFor: (upstreamUrl: string) => object): Promise<void> {
    await this.startDatabase();
    // Unlike the server's own address, this one stays good while the server restarts.
    this.databaseUrl = (await locateEmbeddedDatabase(this.folder)).url;

    const upstreamUrl = await loopback();
    const script = ["--import", import.meta.resolve("tsx"), join(import.meta.dirname, "upstream.ts")];
    const command = [process.execPath, ...script, new URL(upstreamUrl).port, this.upstreamLog];
    this.upstream = await this.#run("upstream", upstreamUrl, command);

    const config = join(this.folder, "gatehouse.json");
    await writeFile(config, JSON.stringify(configFor(upstreamUrl)));
    const publicUrl = await loopback();
    const replica = (name: string) => this.#startReplica(name, config, publicUrl);
    this.replicas = await Promise.all([
      replica("gatehouse-1"),
      replica("gatehouse-2"),
      replica("gatehouse-3"),
    ]);
    this.nginx = await this.#startNginx(publicUrl);
  }

  async startDatabase(): Promise<void> {
    this.#database = await startEmbeddedDatabase(this.folder);
  }

  async stopDatabase(): Promise<void> {
    await this.#database?.stop();
    this.#database = undefined;
  }

  /** It has to recover from its log when it next starts. */
  async crashDatabase(): Promise<void> {
    const pidFile = join(layoutOf(this.folder).cluster, "postmaster.pid");
    process.kill(Number.parseInt(await readFile(pidFile, "utf8"), 10), "SIGQUIT");
    await this.#database?.ended;
    await this.stopDatabase();
  }

  async query<Row extends object>(text: string): Promise<Row[]> {
    const client = new pg.Client(this.databaseUrl);
    await client.connect();
    return (await client.query<Row>(text).finally(() => client.end())).rows;
  }

  async stop(): Promise<void> {
    // Its workers would outlive a SIGKILL.
    await this.nginx?.end("SIGTERM");
    await Promise.all(this.#programs.map((program) => program.end("SIGKILL")));
    await this.stopDatabase();
  }

  async #startReplica(name: string, config: string, publicUrl: string): Promise<Program> {
    const url = await loopback();
    const flags = ["--config", config, "--port", new URL(url).port];
    return this.#run(name, url, [process.execPath, join(ROOT, "bin/gatehouse.mjs"), "start", ...flags], {
      DATABASE_URL: this.databaseUrl,
      GATEHOUSE_SECRET: this.secret,
      GATEHOUSE_ADMIN_TOKEN: this.tokens.admin,
      GATEHOUSE_METRICS_TOKEN: this.tokens.metrics,
      GATEHOUSE_URL: publicUrl,
      GATEHOUSE_TRUSTED_PROXIES: "127.0.0.1",
    });
  }

  async #startNginx(url: string): Promise<Program> {
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (use) => `${use}_temp_path ${use};`,
    );
    const settings = (await readFile(join(ROOT, "deploy/nginx.conf"), "utf8"))
      .replace(/gatehouse-(\d):3000/g, (_, number) => new URL(this.replicas[number - 1]?.url ?? "").host)
      .replace("listen 8080", `listen ${new URL(url).host}`)
      .replace("http {", `http { ${scratch.join(" ")}`);
    const file = join(this.folder, "nginx.conf");
    await writeFile(file, `daemon off; pid nginx.pid; error_log stderr crit;\n${settings}`);
    // Root's nginx works as another user.
    await chmod(this.folder, 0o711);
    return this.#run("nginx", url, [ensureNginx(), "-p", this.folder, "-c", file, "-e", "stderr"]);
  }

  async #run(name: string, url: string, command: string[], environment?: Record<string, string>) {
    const program = new Program({ command, environment, url, logFile: join(this.folder, `${name}.log`) });
    this.#programs.push(program);
    await program.start();
    return program;
  }
}
