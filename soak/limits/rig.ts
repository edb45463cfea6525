import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import pg from "pg";
import type { Limits } from "@/lib/core/limits";
import { packageRoot } from "@/lib/core/package-root";
import { type EmbeddedDatabase, startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { migrate } from "@/lib/db/migrate";
import { bundleOptions } from "@/scripts/build/bundle.mjs";
import { AGENT_TOKEN, Gate } from "./gate";
import type { Surroundings } from "./probe";
import { Upstreams } from "./upstreams";

/** Within the project, so that the bundles find their packages. */
const bundleOf = (main: string) => join(packageRoot(), `dist/limits-${process.pid}-${main}.js`);
const MAINS = ["gate-main", "stdio-main"];

/** A database, the upstreams, and one gate at a time. */
export class Rig implements Surroundings {
  readonly upstreams = new Upstreams();
  readonly #secret = randomBytes(24).toString("hex");
  gate!: Gate;
  #folder = "";
  #url = "";
  #database!: EmbeddedDatabase;

  async start(): Promise<void> {
    for (const main of MAINS) {
      await build({
        ...bundleOptions(bundleOf(main)),
        entryPoints: [join(import.meta.dirname, `${main}.ts`)],
      });
    }
    this.#folder = await mkdtemp(join(tmpdir(), "gatehouse-limits-"));
    this.#database = await startEmbeddedDatabase(this.#folder);
    await migrate(this.#database.url);
    this.#url = await this.upstreams.start();
  }

  async restartGate(limits: Partial<Limits> = {}, moreSources: object = {}): Promise<void> {
    await this.gate?.stop();
    const file = join(this.#folder, "gatehouse.json");
    await writeFile(file, JSON.stringify(this.#config(limits, moreSources)));
    const environment = { CONFIG: file, DATABASE_URL: this.#database.url, GATEHOUSE_SECRET: this.#secret };
    this.gate = new Gate(bundleOf("gate-main"), environment);
    await this.gate.ready();
  }

  addSource = async (name: string, path: string): Promise<string | undefined> => {
    await this.restartGate({}, { [name]: this.#source(path) });
    const client = new pg.Client(this.#database.url);
    await client.connect();
    try {
      for (let polls = 0; polls < 600; polls++) {
        const [source] = (await client.query(SOURCE_STATE, [name])).rows;
        if (source.problem || source.tools > 0) return source.problem ?? undefined;
        await sleep(100);
      }
      throw new Error("The source is neither listed nor down.");
    } finally {
      await client.end();
    }
  };

  async stop(): Promise<void> {
    await this.gate?.stop();
    this.upstreams.stop();
    await this.#database?.stop();
    for (const path of [this.#folder, ...MAINS.map(bundleOf)])
      await rm(path, { recursive: true, force: true });
  }

  #source(path: string, zone = "internal") {
    return { kind: "mcp", zone, url: this.#url + path };
  }

  #config(limits: Partial<Limits>, moreSources: object) {
    const granted = {
      http: this.#source("/mcp"),
      sse: this.#source("/sse"),
      stdio: { kind: "mcp", zone: "internal", command: [process.execPath, bundleOf("stdio-main")] },
      app: { kind: "client", zone: "internal" },
      wide: { kind: "client", zone: "internal" },
    };
    const tools = [
      ...Object.keys(granted).map((source) => `${source}__*`),
      "outside__read",
      "claude-code__*",
    ];
    return {
      sources: { ...granted, outside: this.#source("/mcp", "external"), ...moreSources },
      providers: { main: { api: "openai", url: `${this.#url}/v1` } },
      agents: { bot: { token: AGENT_TOKEN, tools, models: ["main/*"], wait: "0s" } },
      limits,
    };
  }
}

const SOURCE_STATE = `
  SELECT (SELECT message FROM source_faults WHERE source_id = sources.id LIMIT 1) AS problem,
    (SELECT count(*)::int FROM tools WHERE source_id = sources.id) AS tools
  FROM sources WHERE name = $1`;
