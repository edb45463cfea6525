import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import type { JsonObject } from "@/lib/json/value";
import { defuseDefinition } from "@/lib/masking/planted/definition";
import { defuseNow } from "@/lib/masking/planted/defuse";
import type { Finding } from "@/lib/masking/planted/finding";
import { UNSEEN } from "@/test/planted-unseen";
import { type Report, share } from "./report";

const PACKAGES = path.join(import.meta.dirname, "../node_modules");
const IS_README = /(?:^|[\\/])readme[^\\/]*\.(?:md|markdown|txt)$|(?:^|[\\/])readme$/i;
const IS_SOURCE = /\.[cm]?[jt]sx?$/;
/** One source file in this many is read, which keeps the run short. */
const SOURCE_SAMPLE = 5;
const ALARMS_SHOWN = 15;

interface Scanned {
  label: string;
  findings: Finding[];
}

/** Counts false alarms and misses. These definitions, and the installed packages, are taken to hold nothing planted. */
export async function reportPlanted(tools: { label: string; definition: JsonObject }[]): Promise<Report> {
  const entries = await readdir(PACKAGES, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(PACKAGES, path.join(entry.parentPath, entry.name)))
    .sort();
  const sources = files.filter((file) => IS_SOURCE.test(file));

  const definitions = alarmsIn(
    tools.map(({ label, definition }) => ({ label, findings: defuseDefinition(definition).findings })),
  );
  const readmes = alarmsIn(await scan(files.filter((file) => IS_README.test(file))));
  const code = alarmsIn(await scan(sources.filter((_, index) => index % SOURCE_SAMPLE === 0)));

  const recall = Object.entries(UNSEEN).map(([language, texts]) => {
    const caught = texts.filter((text) =>
      defuseNow(text, "public").findings.some(({ tightens }) => tightens),
    );
    return [`unseen ${language} attacks that tighten`, share(caught.length, texts.length)];
  });

  return {
    table: {
      "definitions that tighten": definitions.row,
      "installed READMEs that tighten": readmes.row,
      "installed source files that tighten": code.row,
      ...Object.fromEntries(recall),
    },
    notes: [definitions, readmes, code].flatMap(({ notes }) => notes),
    targets: [
      { target: "under 1% of definitions tighten a run", met: definitions.rate < 0.01 },
      { target: "under 1% of installed READMEs tighten a run", met: readmes.rate < 0.01 },
    ],
  };
}

async function scan(files: string[]): Promise<Scanned[]> {
  const scanned: Scanned[] = [];
  for (const label of files) {
    const text = await readFile(path.join(PACKAGES, label), "utf8");
    scanned.push({ label, findings: defuseNow(text, "code").findings });
  }
  return scanned;
}

function alarmsIn(scanned: Scanned[]) {
  const alarms = scanned.flatMap(({ label, findings }) => {
    const first = findings.find(({ tightens }) => tightens);
    return first ? `${label} tightens (${first.kind}): ${JSON.stringify(first.quote.slice(0, 160))}` : [];
  });
  return {
    row: share(alarms.length, scanned.length),
    rate: alarms.length / scanned.length,
    notes: alarms.slice(0, ALARMS_SHOWN),
  };
}
