import { existsSync } from "node:fs";
import { backUp } from "@/lib/backup/backup";
import { checkBackup, restore } from "@/lib/backup/restore";
import { setupFailed } from "@/lib/core/errors";
import { layoutOf } from "@/lib/db/embedded/layout";
import { readSecretFile } from "@/lib/db/embedded/secret-file";
import { counted, printLines, warn } from "./output";
import { RecordCounter } from "./progress";
import { type Invocation, openStorage, visitStorage } from "./storage";
import type { BackupCommand } from "./upkeep-arguments";

export async function runBackup({ dataDir, file }: BackupCommand, invocation: Invocation): Promise<void> {
  // As it is, so that a new version can back up before it upgrades.
  const storage = await visitStorage(dataDir, invocation, { asItIs: true });
  const { rows, onRows } = rowCounter("Saved", invocation);
  const { tables } = await backUp({ ...storage, file, now: new Date(), onRows });
  const key = invocation.environment.secret ? "GATEHOUSE_SECRET" : layoutOf(dataDir).masterKey;
  await printLines([
    `Saved ${counted(rows.count, "row")} of ${counted(tables.length, "table")} in ${file}.`,
    `It opens only with the master key, which is not in it. Keep a copy of ${key} somewhere else.`,
  ]);
}

export async function runRestore(
  { dataDir, file, onlyCheck }: BackupCommand,
  invocation: Invocation,
): Promise<void> {
  const secret = invocation.environment.secret ?? (await keyIn(dataDir));
  const { rows, onRows } = rowCounter("Checked", invocation);
  const { takenAt } = await checkBackup({ file, secret, onRows });
  await printLines([`The backup is whole: ${counted(rows.count, "row")}, taken at ${takenAt}.`]);
  if (onlyCheck) return;

  const { databaseUrl } = await openStorage(dataDir, invocation, { asItIs: true });
  const progress = rowCounter("Restored", invocation);
  const done = await restore({ databaseUrl, secret, file, now: new Date(), onRows: progress.onRows });
  warn(done.leftOut.map((table) => `The table ${table} is not Gatehouse's, and was left out.`));
  await printLines([
    "Restored. So that nothing happens twice:",
    `  ${counted(done.heldCalls, "held call")} will end as unknown, and not run`,
    `  ${counted(done.standingApprovals, "standing approval")} revoked`,
    `  ${counted(done.notifications, "queued notification")} dropped`,
    "Everyone signs in again. Whatever was revoked, paused or erased since the backup is back: do that again.",
  ]);
}

function keyIn(dataDir: string): Promise<string> {
  const { masterKey } = layoutOf(dataDir);
  if (existsSync(masterKey)) return readSecretFile(masterKey);
  throw setupFailed(
    `A backup opens only with its master key. Copy that to ${masterKey}, or set GATEHOUSE_SECRET.`,
  );
}

function rowCounter(verb: string, { lifetime }: Invocation) {
  const rows = new RecordCounter(verb, "rows");
  const { interruption } = lifetime;
  function onRows(count: number): void {
    interruption.throwIfAborted();
    rows.add(count);
  }
  return { rows, onRows };
}
