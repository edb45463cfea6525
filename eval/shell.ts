import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { type ShellFindings, shellFacts } from "@/lib/facts/shell/read";
import { parseJson } from "@/lib/json/parse";
import { percent, type Report } from "./report";

const MOST_OPAQUE = 0.04;

type Outcome = ShellFindings & { micros: number };

/** Classifies every command in the folder's JSON Lines files. None is run. */
export async function evaluateShell(folder: string): Promise<Report> {
  const table: Report["table"] = {};
  const all: Outcome[] = [];
  for (const name of (await readdir(folder)).filter((file) => file.endsWith(".jsonl")).sort()) {
    const commands = await readCommands(path.join(folder, name));
    // The first pass only warms the code up.
    commands.forEach(analyse);
    const outcomes = commands.map(analyse);
    table[path.basename(name, ".jsonl")] = summarise(outcomes);
    all.push(...outcomes);
  }

  const opaque = all.filter(({ facts }) => facts.opaque).length;
  const crashed = all.filter(({ failed }) => failed).length;
  return {
    table: { ...table, all: summarise(all) },
    notes: [
      "The commands have no labels, so these are shares and not error rates. Opaque ones are also destructive.",
    ],
    targets: [
      {
        target: `all ${all.length} commands are analysed without a crash`,
        met: all.length > 0 && crashed === 0,
      },
      { target: `under ${MOST_OPAQUE * 100}% are opaque`, met: opaque < all.length * MOST_OPAQUE },
    ],
  };
}

export async function readCommands(file: string): Promise<string[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split("\n");
  return lines.filter((line) => line.trim()).map((line) => (parseJson(line) as { command: string }).command);
}

function analyse(command: string): Outcome {
  const start = performance.now();
  return { ...shellFacts([command]), micros: (performance.now() - start) * 1000 };
}

function summarise(outcomes: Outcome[]): Report["table"][string] {
  const share = (counts: (outcome: Outcome) => boolean) =>
    percent(outcomes.filter(counts).length, outcomes.length);
  const times = outcomes.map(({ micros }) => micros).sort((a, b) => a - b);
  const timeAt = (quantile: number) => Math.round(times[Math.floor(times.length * quantile)] ?? 0);
  return {
    commands: outcomes.length,
    read: share(({ effect }) => effect === "read"),
    write: share(({ effect }) => effect === "write"),
    destructive: share(({ effect }) => effect === "destructive"),
    opaque: share(({ facts }) => facts.opaque),
    "p50 µs": timeAt(0.5),
    "p99 µs": timeAt(0.99),
  };
}
