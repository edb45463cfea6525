import { check, child, type Entry } from "@/lib/config/check";
import { ConfigDocument } from "@/lib/config/document";
import type { LoadedConfig } from "@/lib/config/load";
import type { OffersBySource } from "@/lib/config/offline-catalog";
import { readText } from "@/lib/config/read-text";
import { throwawayKeys } from "@/lib/crypto/throwaway-keys";
import { fileSchema } from "./case-schema";
import { explain, mismatches } from "./compare";
import { offlineSnapshot } from "./offline-snapshot";
import { type Case, readCases } from "./read-cases";
import { readTools } from "./read-tools";
import { Rehearsal } from "./rehearsal";

const CASE_FILE = "case file";

export interface CaseResult {
  name: string;
  /** Of the first call that went otherwise. Later ones would depend on it, and are not judged. */
  failure?: { line: number; lines: string[] };
}

/** Runs every case of one file, or throws with every mistake in it. `known` comes from `validateConfig`. */
export async function runCaseFile(
  file: string,
  config: LoadedConfig,
  known: OffersBySource,
): Promise<CaseResult[]> {
  const document = new ConfigDocument(file, await readText(file, CASE_FILE), { kind: CASE_FILE });
  const root: Entry = { document, path: [], value: document.value };
  check(root, fileSchema, Object.keys(fileSchema.shape));
  const snapshot = await offlineSnapshot(
    config,
    await readTools(child(root, "tools"), config.sources, known),
  );
  const cases = readCases(child(root, "cases"), snapshot);
  document.mistakes.throwIfAny();

  const keys = throwawayKeys();
  const results: CaseResult[] = [];
  for (const each of cases) {
    const failure = await firstFailure(each, new Rehearsal(snapshot, keys), document);
    // A rule may have put a secret among the arguments, and this goes to a build's log.
    results.push({
      name: each.name,
      failure: failure && { ...failure, lines: failure.lines.map(config.withoutVariables) },
    });
  }
  return results;
}

async function firstFailure({ calls }: Case, rehearsal: Rehearsal, document: ConfigDocument) {
  for (const call of calls) {
    const { repeat = 1, expect, path } = call;
    rehearsal.moveClock(call);
    for (let count = 1; count <= repeat; count++) {
      const { explanation, unanswered, shown } = await rehearsal.judge(call);
      const faults = [
        ...unanswered.map((rule) => `${rule} asks its decision point: give its result under answers`),
        ...mismatches(expect, explanation, shown),
      ];
      if (faults.length === 0) continue;
      const heading = repeat > 1 ? [`At call ${count} of ${repeat}:`] : [];
      return {
        line: document.placeOf([...path, "expect"]).line,
        lines: [...heading, ...faults, ...explain(explanation)],
      };
    }
  }
  return undefined;
}
