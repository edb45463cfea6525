import { fingerprintOf, publicKeyOf } from "@/lib/audit/checkpoint";
import { makeCheckpoint } from "@/lib/audit/checkpoints";
import { exportLog } from "@/lib/audit/export";
import { describeFault } from "@/lib/audit/faults";
import type { Context } from "@/lib/context";
import type { LogCommand } from "./audit-arguments";
import { counted, printLines, warn } from "./output";
import { RecordCounter } from "./progress";
import type { Invocation } from "./storage";
import { visitInstallation } from "./visit";

export async function printFromLog({ action, dataDir }: LogCommand, invocation: Invocation): Promise<void> {
  const signal = invocation.lifetime.interruption;
  const context = await visitInstallation(dataDir, invocation);
  await { checkpoint: printCheckpoint, export: printExport, key: printKey }[action](context, signal);
}

async function printKey({ keys }: Context): Promise<void> {
  const key = publicKeyOf(keys.checkpointSigning);
  await printLines([`Public key:  ${key}`, `Fingerprint: ${fingerprintOf(key)}`]);
}

async function printCheckpoint(context: Context, signal: AbortSignal): Promise<void> {
  const checkpoint = await makeCheckpoint(context, { onRecord: signingCounter(signal) });
  await writeOut(`${JSON.stringify(checkpoint)}\n`);
  const { number, chains, key } = checkpoint;
  warn(
    chains.filter(({ broken }) => broken).map(({ id, head }) => `${id} is broken after record ${head.seq}.`),
  );
  console.error(
    `Checkpoint ${number}, of ${counted(chains.length, "chain")}, signed by ${fingerprintOf(key)}.`,
  );
}

async function printExport(context: Context, signal: AbortSignal): Promise<void> {
  const written = new RecordCounter("Exported");
  const { records, checkpoint, faults } = await exportLog(context, {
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
