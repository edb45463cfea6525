import { existsSync } from "node:fs";
import path from "node:path";
import { evaluateCoding } from "./coding";
import { evaluateSchemaSuite } from "./json-schema-suite";
import { evaluateOpenapi } from "./openapi";
import { evaluatePii } from "./pii";
import { type Evaluator, printReport } from "./report";
import { evaluateShell } from "./shell";
import { evaluateSql } from "./sql";
import { evaluateToolDefinitions } from "./tool-definitions";

/** Each evaluator is in the file of its name, and reads the folder of that name unless `BORROWS` gives another. */
const EVALUATORS: Record<string, Evaluator> = {
  "json-schema-suite": evaluateSchemaSuite,
  shell: evaluateShell,
  coding: evaluateCoding,
  sql: evaluateSql,
  openapi: evaluateOpenapi,
  pii: evaluatePii,
  "tool-definitions": evaluateToolDefinitions,
};

const BORROWS: Record<string, string> = { coding: "shell" };

const FOLDERS = Object.keys(EVALUATORS);

function stop(problem: string): never {
  console.error(
    `${problem}\nUsage: npm run eval -- DATA_DIRECTORY [FOLDER…]\nFolders: ${FOLDERS.join(", ")}`,
  );
  process.exit(2);
}

const [directory = stop("Name the directory that holds the data."), ...chosen] = process.argv.slice(2);
const placeOf = (folder: string) => path.resolve(directory, BORROWS[folder] ?? folder);
const isPresent = (folder: string) => existsSync(placeOf(folder));

for (const folder of chosen) {
  if (!FOLDERS.includes(folder)) stop(`There is no evaluation of "${folder}".`);
  if (!isPresent(folder)) stop(`${placeOf(folder)} does not exist.`);
}
if (!FOLDERS.some(isPresent)) stop(`${path.resolve(directory)} holds none of the folders.`);

for (const [folder, evaluate] of Object.entries(EVALUATORS)) {
  if (chosen.length > 0 && !chosen.includes(folder)) continue;
  console.log(`\n${folder}${isPresent(folder) ? "" : ": skipped, because the folder is absent"}`);
  if (!isPresent(folder)) continue;

  const report = await evaluate(placeOf(folder));
  printReport(report);
  if (report.targets.some(({ met }) => !met)) process.exitCode = 1;
}
