import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { help } from "@/lib/cli/help";
import { type Command, commandsFor } from "./cli-commands";
import { recordCalls, type Size, startCompany } from "./company";
import { quantile } from "./load";
import type { Servers } from "./servers";
import { table } from "./table";

const PROGRAM = join(import.meta.dirname, "../bin/gatehouse.mjs");
const CALLS: Record<Size, number> = { small: 100, large: 30_000 };
/** A command is not run again once it has taken this long in all. */
const ENOUGH_MS = 500;
/** These run until they are stopped. */
const ENDLESS = ["start", "connect"];

/** Times every command that ends by itself, from its start to its exit, on a small and a large installation. */
export async function measureCommands(servers: Servers, rounds: number): Promise<string> {
  const small = await timeAll(servers, "small", rounds);
  const large = await timeAll(servers, "large", rounds);
  refuseUntimed([...small.keys()]);

  const rows = [...small].map(([title, ms]) => [
    title,
    ...[ms, large.get(title) ?? Number.NaN].map((each) => `${each.toFixed(0)} ms`),
  ]);
  return table("The command line", ["Command", "Small", "Large"], rows);
}

async function timeAll(servers: Servers, size: Size, rounds: number): Promise<Map<string, number>> {
  const company = await startCompany(servers, size);
  process.stderr.write(`Recording ${CALLS[size]} calls\n`);
  await recordCalls(company, CALLS[size]);
  const { whileRunning, whileStopped } = await commandsFor({
    ...company,
    size,
    calls: CALLS[size],
    token: servers.token,
  });

  const medians = new Map<string, number>();
  function timeEach(commands: Command[]): void {
    for (const command of commands) {
      const runs: number[] = [];
      const most = command.once ? 1 : rounds;
      while (runs.length < most && runs.reduce((sum, ms) => sum + ms, 0) < ENOUGH_MS)
        runs.push(timeOnce(command, company.folder));
      medians.set(command.title, quantile(runs, 0.5));
    }
  }
  timeEach(whileRunning);
  await servers.stopOne(company.origin);
  timeEach(whileStopped);
  return medians;
}

/** `home` stands in for the user's, so that their settings are neither read nor written. */
function timeOnce({ title, args, isBareNode, status = 0, prints, saveAs }: Command, home: string): number {
  const outputFile = saveAs ?? join(home, "output");
  const output = openSync(outputFile, "w");
  const started = performance.now();
  const ran = spawnSync(process.execPath, isBareNode ? args : [PROGRAM, ...args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, NODE_ENV: "production" },
    stdio: ["ignore", output, "pipe"],
  });
  const ms = performance.now() - started;
  closeSync(output);

  const printed = `${readFileSync(outputFile, "utf8")}${ran.stderr}`;
  if (ran.status !== status || !prints.test(printed))
    throw new Error(`${title} exited with ${ran.status}, and printed:\n${printed.slice(-2000)}`);
  return ms;
}

function refuseUntimed(titles: string[]): void {
  const offered = help().matchAll(/^ {2}gatehouse ([a-z-]+(?: [a-z-]+)?)/gm);
  for (const [, command = ""] of offered) {
    if (!ENDLESS.includes(command) && !titles.some((title) => title.includes(command)))
      throw new Error(`gatehouse ${command} is not timed. Add it to bench/cli-commands.ts.`);
  }
}
