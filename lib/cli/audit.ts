import { fingerprintOf, publicKeyOf } from "@/lib/audit/checkpoint";
import { makeCheckpoint } from "@/lib/audit/checkpoints";
import { exportLog, type OpenLog } from "@/lib/audit/export";
import { describeFault } from "@/lib/audit/faults";
import { systemClock } from "@/lib/core/clock";
import { consoleLog } from "@/lib/core/log";
import { openDatabase } from "@/lib/db/client";
import { loadKeys } from "@/lib/db/installation";
import type { LogCommand } from "./audit-arguments";
import { counted, printLines, warn } from "./output";
import { RecordCounter } from "./progress";
import { type Invocation, visitStorage } from "./storage";

export async function printFromLog({ action, dataDir }: LogCommand, invocation: Invocation): Promise<void> {
  const signal = invocation.lifetime.interruption;
  const log = await visitLog(dataDir, invocation);
  await { checkpoint: printCheckpoint, export: printExport, key: printKey }[action](log, signal);
}

/** A whole context would load the gate and its catalog, and compile every rule. */
async function visitLog(dataDir: string, invocation: Invocation): Promise<OpenLog> {
  const { databaseUrl, secret } = await visitStorage(dataDir, invocation);
  const db = openDatabase(databaseUrl, consoleLog);
  invocation.lifetime.defer(() => db.$disconnect());
  return { db, keys: await loadKeys(db, secret), clock: systemClock };
}

async function printKey({ keys }: OpenLog): Promise<void> {
  const key = publicKeyOf(keys.checkpointSigning);
  await printLines([`Public key:  ${key}`, `Fingerprint: ${fingerprintOf(key)}`]);
}

async function printCheckpoint(log: OpenLog, signal: AbortSignal): Promise<void> {
  const checkpoint = await makeCheckpoint(log, { onRecord: signingCounter(signal) });
  await writeOut(`${JSON.stringify(checkpoint)}\n`);
  const { number, chains, key } = checkpoint;
  warn(
    chains.filter(({ broken }) => broken).map(({ id, head }) => `${id} is broken after record ${head.seq}.`),
  );
  console.error(
    `Checkpoint ${number}, of ${counted(chains.length, "chain")}, signed by ${fingerprintOf(key)}.`,
  );
}

async function printExport(log: OpenLog, signal: AbortSignal): Promise<void> {
  const written = new RecordCounter("Exported");
  const { records, checkpoint, faults } = await exportLog(log, {
    write: writeOut,
    onSigning: signingCounter(signal),
    onWritten(count) {
      signal.throwIfAborted();
      written.add(count);
    },
  });
  warn(faults.listed.map(describeFault));
  console.error(`Exported ${counted(records, "record")}, signed by ${fingerprintOf(checkpoint.key)}.`);
}

export function signingCounter(signal: AbortSignal): () => void {
  const counter = new RecordCounter("Signed");
  return () => {
    signal.throwIfAborted();
    counter.add();
  };
}

/** A full disk or a closed pipe has to fail the command, or a part would pass for the whole. */
function writeOut(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once("error", reject).write(text, (error) => {
      if (error) return reject(error);
      process.stdout.off("error", reject);
      resolve();
    });
  });
}
