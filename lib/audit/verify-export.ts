import { GatehouseError } from "@/lib/core/errors";
import { isSameJson } from "@/lib/json/canonical";
import { ChainCheck } from "./chain-check";
import {
  type Checkpoint,
  descendsFrom,
  fingerprintOf,
  isSigned,
  refuseUtf16,
  tryParseCheckpoint,
} from "./checkpoint";
import { checkDescent, claimsByChain } from "./claims";
import { type ExportedRecord, parseHeader, parseRecord } from "./export-format";
import { Faults } from "./faults";

/** What the auditor holds from elsewhere than the export. */
export interface Trust {
  saved?: Checkpoint;
  /** The public key or its fingerprint. */
  key?: string;
}

export interface ExportVerification {
  checkpoint: Checkpoint;
  records: number;
  faults: Faults;
}

/** Needs no database and no secret, and keeps only a mark for each chain. */
export async function verifyExport(
  lines: AsyncIterable<string> | Iterable<string>,
  trust: Trust = {},
): Promise<ExportVerification> {
  let check: ExportCheck | undefined;
  let lineNumber = 0;
  for await (const raw of lines) {
    lineNumber++;
    // Also drops a byte order mark.
    const line = raw.trim();
    if (line === "") continue;
    if (check) check.take(line, lineNumber);
    else check = new ExportCheck(readHeader(line, lineNumber), trust);
  }
  if (!check) throw new GatehouseError("INVALID_REQUEST", "The export is empty.");
  return check.finish();
}

function readHeader(line: string, lineNumber: number): Checkpoint {
  refuseUtf16(line, "The export");
  const checkpoint = parseHeader(line);
  if (checkpoint) return checkpoint;
  throw new GatehouseError(
    "INVALID_REQUEST",
    tryParseCheckpoint(line)
      ? "This file is a checkpoint. Give an export, and pass the checkpoint as --checkpoint."
      : `Line ${lineNumber} is not the header that \`gatehouse audit export\` writes first, on one line.`,
  );
}

class ExportCheck {
  readonly #checkpoint: Checkpoint;
  readonly #faults = new Faults();
  readonly #chains = new Map<string, { check: ChainCheck; signedThrough: number }>();
  #lastChain = "";
  #records = 0;
  #isClosed = false;

  constructor(checkpoint: Checkpoint, { saved, key }: Trust) {
    const faults = this.#faults;
    const fingerprint = fingerprintOf(checkpoint.key);
    this.#checkpoint = checkpoint;

    if (!isSigned(checkpoint)) faults.say("The export's checkpoint was changed after it was signed.");
    if (key !== undefined && key !== checkpoint.key && key !== fingerprint) {
      faults.say(`The export is signed by another key than the one given: ${fingerprint}.`);
    }
    const isForeign = saved && !descendsFrom(checkpoint, saved.key);
    if (isForeign)
      faults.say(`The export is signed by another key than the saved checkpoint: ${fingerprint}.`);
    else if (saved) checkDescent(checkpoint, saved, faults);

    for (const [id, claims] of claimsByChain(checkpoint, isForeign ? undefined : saved)) {
      const signedThrough = claims.latest?.head.seq ?? 0;
      this.#chains.set(id, { check: new ChainCheck(id, claims, faults), signedThrough });
    }
  }

  take(line: string, lineNumber: number): void {
    if (this.#isClosed) this.#faults.say(`Line ${lineNumber} comes after the closing checkpoint.`);
    const record = parseRecord(line);
    if (record) this.#takeRecord(record);
    else if (isSameJson(tryParseCheckpoint(line), this.#checkpoint)) this.#isClosed = true;
    else this.#faults.say(`Line ${lineNumber} is neither a record nor the export's checkpoint.`);
  }

  finish(): ExportVerification {
    for (const { check } of this.#chains.values()) check.finish();
    if (!this.#isClosed) this.#faults.say("The file ends without its closing checkpoint.");
    return { checkpoint: this.#checkpoint, records: this.#records, faults: this.#faults };
  }

  #takeRecord(record: ExportedRecord): void {
    const { chain, seq } = record;
    const known = this.#chains.get(chain);
    this.#records++;
    if (!known) {
      this.#faults.add({ kind: "unexpected", chain, from: seq, to: seq });
      return;
    }
    const { check, signedThrough } = known;
    if (check.take(record, () => record.isIntact)) {
      if (seq > signedThrough) check.report("unsigned", seq);
      else if (chain < this.#lastChain) check.report("misplaced", seq);
    }
    this.#lastChain = chain;
  }
}
