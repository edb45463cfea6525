import path from "node:path";
import { isJsonObject, type Json } from "@/lib/json/value";
import { compileSchema } from "@/lib/schemas/compile";
import { readJsonFiles } from "./files";
import { percent, type Report } from "./report";

type Group = {
  description: string;
  schema: Json;
  tests: { description: string; data: Json; valid: boolean }[];
};

type Tally = { passed: number; withheld: number; wrong: number };

/** The suite gives the draft by folder, where a tool would give it in `$schema`. */
const DRAFTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  draft7: "http://json-schema.org/draft-07/schema#",
};

/** Runs the official test suite, which tests the standard alone: closed keys and format checks are off. */
export async function evaluateSchemaSuite(folder: string): Promise<Report> {
  const report: Report = { table: {}, notes: [], targets: [] };

  for (const [draft, $schema] of Object.entries(DRAFTS)) {
    const tally = { passed: 0, withheld: 0, wrong: 0 };
    for (const { name, content } of await readJsonFiles(path.join(folder, draft))) {
      for (const group of content as Group[]) {
        const faults = await runGroup(group, $schema, tally);
        report.notes.push(...faults.map((fault) => `${draft}/${name}, ${group.description}: ${fault}`));
      }
    }
    const cases = tally.passed + tally.withheld + tally.wrong;
    report.table[draft] = { cases, ...tally, "pass rate": percent(tally.passed, cases) };
    report.targets.push({
      target: `${draft}: at least 97% pass and none is wrong`,
      met: tally.passed / cases >= 0.97 && tally.wrong === 0,
    });
  }
  return report;
}

/** Counts the group's cases into the tally, and describes those that did not pass. */
async function runGroup({ schema, tests }: Group, $schema: string, tally: Tally): Promise<string[]> {
  const labelled = isJsonObject(schema) ? { $schema, ...schema } : schema;
  const compiled = await compileSchema(labelled, { closedKeys: false, formats: false });
  if (!compiled.ok) {
    tally.withheld += tests.length;
    return [`withheld. ${compiled.reason}`];
  }
  const wrong = tests.filter(({ data, valid }) => (compiled.validate(data).length === 0) !== valid);
  tally.wrong += wrong.length;
  tally.passed += tests.length - wrong.length;
  return wrong.map(({ description }) => `wrong on "${description}"`);
}
