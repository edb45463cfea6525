import { open, readFile } from "node:fs/promises";
import { fingerprintOf, readSavedCheckpoint } from "@/lib/audit/checkpoint";
import { describeFault } from "@/lib/audit/faults";
import { type ExportVerification, type Trust, verifyExport } from "@/lib/audit/verify-export";
import type { VerifyCommand } from "./audit-arguments";
import { counted, printLines } from "./output";
import { RecordCounter } from "./progress";

/** 1 and 2 already mean a failure and a wrong command line. */
const TAMPERED = 3;

const EXACT_TEXT =
  "Each record's exact text is signed, so a program that writes the JSON anew alters it too.";

/** Resolves to the exit status. It opens no database. */
export async function runVerify({ file, checkpointFile, key }: VerifyCommand, signal: AbortSignal) {
  const saved = checkpointFile ? readSavedCheckpoint(await readFile(checkpointFile, "utf8")) : undefined;
  const verification = await verifyExport(linesOf(file, signal), { saved, key });
  const { listed, unlisted } = verification.faults;
  if (listed.length === 0) {
    await printLines(describeSuccess(verification, { saved, key }));
    return 0;
  }
  await printLines([
    `Not verified: ${counted(listed.length + unlisted, "fault")}.`,
    ...listed.map((fault) => `  ${printable(describeFault(fault))}`),
    ...(unlisted > 0 ? [`  And ${unlisted} more.`] : []),
    ...(listed.some(({ kind }) => kind === "altered") ? [EXACT_TEXT] : []),
  ]);
  return TAMPERED;
}

async function* linesOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  const counter = new RecordCounter("Checked");
  const file = await open(path);
  try {
    for await (const line of file.readLines()) {
      signal.throwIfAborted();
      counter.add();
      yield line;
    }
  } finally {
    await file.close();
  }
}

function describeSuccess({ checkpoint, records }: ExportVerification, { saved, key }: Trust): string[] {
  const { number, at, chains } = checkpoint;
  const shortened = chains.filter(({ start }) => start).length;
  return [
    `Verified ${counted(records, "record")} in ${counted(chains.length, "chain")}, up to checkpoint ${number} of ${at}.`,
    `Signed by ${fingerprintOf(checkpoint.key)}.`,
    shortened > 0 &&
      `Retention has deleted the oldest calls of ${counted(shortened, "chain")}, and signed for that.`,
    saved
      ? `Nothing else that the saved checkpoint ${saved.number} of ${saved.at} covers is changed or missing.`
      : "Without --checkpoint, a cut tail or a missing chain goes unnoticed if the database's own checkpoints went with it.",
    !saved &&
      !key &&
      "That key came with the export, which proves nothing by itself: anyone can sign a file with a key of their own. Give --key or --checkpoint.",
  ].filter((line) => typeof line === "string");
}

/** A chain's name comes from the file, and must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{C}/gu, "?");
}
