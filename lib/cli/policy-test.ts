import { relative } from "node:path";
import { loadConfig } from "@/lib/config/load";
import { validateConfig } from "@/lib/config/validate";
import { isGatehouseError } from "@/lib/core/errors";
import { type CaseResult, runCaseFile } from "@/lib/policy-test/run";
import type { PolicyTestCommand } from "./file-arguments";
import { counted, printLines, warn } from "./output";
import type { Invocation } from "./storage";

/** Resolves to the exit status: 0 only if every file was sound and every case passed. */
export async function runPolicyTest(
  command: PolicyTestCommand,
  { environment }: Invocation,
): Promise<number> {
  const config = await loadConfig(command.configPath, environment.variables, { secretsOptional: true });
  const { offers, warnings } = await validateConfig(config, command);
  warn(warnings);

  const results: CaseResult[] = [];
  let unsound = 0;
  for (const file of command.files.map((path) => relative(".", path))) {
    try {
      const ofFile = await runCaseFile(file, config, offers);
      results.push(...ofFile);
      await printLines([file, ...ofFile.flatMap((result) => describeResult(file, result))]);
    } catch (error) {
      if (!isGatehouseError(error)) throw error;
      unsound++;
      await printLines([error.message]);
    }
  }

  const failed = results.filter(({ failure }) => failure).length;
  const notRun = unsound > 0 ? `, ${counted(unsound, "file")} not run` : "";
  const isPass = failed + unsound === 0;
  await printLines([
    "",
    `${isPass ? "PASS" : "FAIL"}: ${results.length - failed} passed, ${failed} failed${notRun}.`,
  ]);
  return isPass ? 0 : 1;
}

function describeResult(file: string, { name, failure }: CaseResult): string[] {
  if (!failure) return [`  ok    ${name}`];
  return [`  FAIL  ${name} (${file}:${failure.line})`, ...failure.lines.map((line) => `          ${line}`)];
}
