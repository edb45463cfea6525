import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { type Client, restClient } from "./clients";
import { manyRules, manyTools } from "./large-catalog";
import type { Servers } from "./servers";
import { commandFor } from "./stdio-link";

const LANES = 32;

export const times = <Item>(count: number, make: (n: number) => Item) =>
  Array.from({ length: count }, (_, n) => make(n));

const named = (noun: string, count: number, make: (n: number) => object) =>
  Object.fromEntries(times(count, (n) => [`${noun}-${n}`, make(n)]));

export type Size = "small" | "large";

/** A running Gatehouse, set up by a file. Its agent `bench` may use everything, and its calls to `app__rows` are held. */
export interface Company {
  origin: string;
  /** Holds its file and its data directory. */
  folder: string;
  dataDir: string;
  config: { rules: object[] };
  configFile: string;
  /** Read-only tools that repeat their `message`. */
  echoes: string[];
  call: Client;
}

/** The large one has 3,000 tools beside 30 small sources, 1,000 rules, and 200 agents with 180 tools each. */
export async function startCompany(servers: Servers, size: Size): Promise<Company> {
  const [folder, upstream] = [await servers.folder(), await servers.upstream()];
  const small = smallSetUp(upstream, servers.token);
  const config = size === "small" ? small : enlarge(small, upstream);
  const configFile = join(folder, "gatehouse.yaml");
  await writeFile(configFile, stringify(config, { aliasDuplicateObjects: false }));

  const origin = await servers.gatehouseOn(folder, ["--config", configFile]);
  const call = restClient({ url: `${origin}/api/v1/calls`, token: servers.token });
  const echoes = size === "small" ? ["app__echo"] : manyTools.map(({ name }) => `big__${name}`);
  await waitForTools(origin, servers.token, ["app__echo", ...echoes.slice(-1)]);
  return { origin, folder, dataDir: join(folder, "data"), config, configFile, echoes, call };
}

/** Real calls, spread over all its tools. */
export async function recordCalls({ call, echoes }: Company, count: number): Promise<void> {
  let made = 0;
  async function runLane() {
    while (made < count) {
      const message = `hello ${made++}`;
      const reply = await call(echoes[made % echoes.length] as string, { message });
      if (reply !== message) throw new Error(`A wrong reply to an echo: ${reply}`);
    }
  }
  await Promise.all(times(LANES, runLane));
}

function smallSetUp(upstream: string, token: string) {
  return {
    sources: { app: { kind: "mcp", zone: "internal", url: upstream } },
    agents: { bench: { token, tools: ["*"], wait: 0 } },
    rules: [{ name: "held-rows", tools: ["app__rows"], verdict: "hold" }],
  };
}

/** Whatever has an address points at the benchmark's own upstream. */
function enlarge(small: ReturnType<typeof smallSetUp>, url: string) {
  const group = (n: number) => `big__group${n % 100}_*`;
  const secret = `whsec_${randomBytes(24).toString("base64")}`;
  return {
    sources: {
      ...small.sources,
      ...named("source", 29, () => small.sources.app),
      big: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts", "--many-tools") },
    },
    teams: named("squad", 20, (n) => ({ tools: times(5, (step) => group(n * 5 + step)) })),
    agents: {
      ...small.agents,
      ...named("bot", 200, (n) => ({ team: `squad-${n % 20}`, tools: [group(n + 50)], models: ["*"] })),
    },
    rules: [...small.rules, ...manyRules.slice(1)],
    providers: named("provider", 10, () => ({ api: "openai", url, key: secret })),
    contracts: named("contract", 50, (n) => ({ schema: manyTools[n]?.inputSchema })),
    quotable: { sections: times(100, (n) => `Orders of kind ${n} can be returned for ${n + 7} days.`) },
    masking: { dictionaries: [{ name: "projects", words: times(1000, (n) => `Project Heron ${n}`) }] },
    notifications: named("channel", 3, () => ({ kind: "webhook", url, secret })),
    sso: {
      issuer: url,
      clientId: "gatehouse",
      clientSecret: secret,
      mappings: times(20, (n) => ({ group: `group-${n}`, team: `squad-${n}` })),
    },
  };
}

async function waitForTools(origin: string, token: string, names: string[]): Promise<void> {
  for (let attempt = 0; attempt < 120; attempt++) {
    const reply = await fetch(`${origin}/api/v1/tools`, { headers: { authorization: `Bearer ${token}` } });
    const listed = await reply.text();
    if (names.every((name) => listed.includes(`"${name}"`))) return;
    await sleep(500);
  }
  throw new Error("The sources did not list their tools.");
}
