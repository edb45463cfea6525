import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { ChainCheck } from "./chain-check";
import type { Checkpoint } from "./checkpoint";
import { loadLatest, makeCheckpoint } from "./checkpoints";
import { headerLine, recordLine } from "./export-format";
import { Faults } from "./faults";
import { BEFORE_ALL, hashHolds, type Log, readChain } from "./stored-log";

/** All of the context that signing and exporting need. */
export type OpenLog = Pick<Context, "db" | "keys" | "clock">;

interface Output {
  /** The next page is read only when this has resolved. */
  write(text: string): Promise<void>;
  onSigning?(): void;
  onWritten?(records: number): void;
}

export interface Exported {
  checkpoint: Checkpoint;
  records: number;
  faults: Faults;
}

/** Writes every record that a fresh checkpoint covers. A damaged log is written as it is. */
export async function exportLog(context: OpenLog, output: Output): Promise<Exported> {
  await makeCheckpoint(context, { onRecord: output.onSigning });
  // One view of the records and the checkpoint, whatever retention deletes meanwhile.
  return context.db.$transaction((db) => writeView({ db, keys: context.keys }, output), {
    isolationLevel: "RepeatableRead",
    timeout: DAY,
  });
}

async function writeView(log: Log, { write, onWritten }: Output): Promise<Exported> {
  const { checkpoint } = await loadLatest(log);
  if (!checkpoint) throw new GatehouseError("CONFLICT", "The checkpoint that was just signed is gone.");
  const faults = new Faults();
  let records = 0;

  await write(headerLine(checkpoint));
  for (const state of checkpoint.chains) {
    const check = new ChainCheck(state.id, { latest: state }, faults);
    const through = state.broken ? undefined : state.head.seq;
    for await (const page of readChain(log.db, state.id, { after: BEFORE_ALL, through })) {
      const lines = page.map((record) =>
        recordLine(
          record,
          check.take(record, (previous) => hashHolds(log.keys, record, previous)),
        ),
      );
      await write(lines.join(""));
      records += page.length;
      onWritten?.(page.length);
    }
    check.finish();
  }
  await write(`${JSON.stringify(checkpoint)}\n`);
  return { checkpoint, records, faults };
}
