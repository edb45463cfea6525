import { rm, rmdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { structuredPatch } from "diff";
import { setupFailed } from "@/lib/core/errors";
import type { FileChange } from "@/lib/hardening/plan";
import { printable } from "@/lib/hardening/printable";
import { readText, writeText } from "@/lib/hardening/text-file";
import { confirm } from "../ask";
import { printLines } from "../output";
import type { HostCommand } from "./arguments";

/** Shows what would happen. Resolves to whether it should, which for a dry run it should not. */
export async function agreeOn(
  command: HostCommand,
  changes: FileChange[],
  alsoDone: string[],
): Promise<boolean> {
  await printLines([...changes.flatMap(diffOf), ...alsoDone].map(printable));
  if (command.dryRun) await printLines(["This was a dry run. Nothing was changed."]);
  else if (!command.yes) await confirm("Go ahead?");
  return !command.dryRun;
}

/** Claude Code saves settings while it runs, and may have done so while the diff was being read. */
export async function writeChanges(changes: FileChange[]): Promise<void> {
  for (const { file, before } of changes) {
    if ((await readText(file)) !== before)
      throw setupFailed(`${file} has changed meanwhile. Run this again.`);
  }
  for (const { file, before, after } of changes) {
    if (after === before) continue;
    if (after !== undefined) await writeText(file, after);
    else await removeFile(file);
  }
}

async function removeFile(file: string): Promise<void> {
  await rm(file);
  // This fails, as it should, while anything else is in the folder.
  if (basename(dirname(file)) === ".claude") await rmdir(dirname(file)).catch(() => {});
}

/** With little context, since settings may hold other programs' secrets. */
function diffOf({ file, before, after }: FileChange): string[] {
  const plain = (text = "") => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const { hunks } = structuredPatch(file, file, plain(before), plain(after), "", "", { context: 1 });
  return [
    `--- ${before === undefined ? "/dev/null" : file}`,
    `+++ ${after === undefined ? "/dev/null" : file}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ]),
    "",
  ];
}
