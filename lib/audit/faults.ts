const MOST_LISTED = 100;

/** What is wrong with the records `from` to `to` of a chain. */
export interface ChainFault {
  kind: "altered" | "missing" | "misplaced" | "unexpected" | "unsigned" | "differs" | "cut" | "gone";
  chain: string;
  from: number;
  to: number;
}

/** What is wrong with a checkpoint or a file as a whole. */
export interface OtherFault {
  kind: "other";
  message: string;
}

export type Fault = ChainFault | OtherFault;

/** Keeps the first faults, and counts the rest. Neighbouring records with the same fault count as one. */
export class Faults {
  readonly listed: Fault[] = [];
  unlisted = 0;
  #last: Fault | undefined;

  add(fault: Fault): void {
    const last = this.#last;
    if (fault.kind !== "other" && last?.kind === fault.kind) {
      if (last.chain === fault.chain && last.to + 1 === fault.from) {
        last.to = fault.to;
        return;
      }
    }
    this.#last = fault;
    if (this.listed.length < MOST_LISTED) this.listed.push(fault);
    else this.unlisted++;
  }

  say(message: string): void {
    this.add({ kind: "other", message });
  }
}

export function describeFault(fault: Fault): string {
  if (fault.kind === "other") return fault.message;
  const { kind, chain, from, to } = fault;
  const these = from === to ? `Record ${from} of ${chain} is` : `Records ${from} to ${to} of ${chain} are`;
  return {
    altered: `${these} altered.`,
    missing: `${these} missing.`,
    misplaced: `${these} out of order or repeated.`,
    unexpected: `${these} not part of the signed log.`,
    unsigned: `${these} past a break in the chain, so no checkpoint vouches for them.`,
    differs: `${these} not what a checkpoint signed${from === to ? "" : ": at least one was changed or removed"}.`,
    cut: `${these} cut from the end of the chain.`,
    gone: `The whole chain ${chain} is missing, up to record ${to}.`,
  }[kind];
}
