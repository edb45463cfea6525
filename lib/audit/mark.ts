import { hash } from "node:crypto";
import { z } from "zod";

/** What a chain amounted to at one record. Its digests need no key, so anyone can work them out again. */
export const markSchema = z.strictObject({
  seq: z.int32().min(0),
  hash: z.string().describe("That record's keyed hash."),
  digest: z.string().describe("The running SHA-256 of the chain's records up to it."),
  lasting: z.string().describe("The same, of only those that retention never deletes."),
});

export type Mark = z.output<typeof markSchema>;

export const ORIGIN: Mark = { seq: 0, hash: "", digest: "", lasting: "" };

/** A record, from the database or from an export. */
export interface LogRecord {
  seq: number;
  hash: string;
  /** All of it, as one line of JSON. */
  text: string;
  isLasting: boolean;
}

/** Whitelists' histories, policy versions and the names of removed things are read from these for ever. */
export function isLasting(kind: string, traceId: string | null | undefined): boolean {
  return !traceId && kind !== "run.started";
}

export function sha256(text: string): string {
  return hash("sha256", text, "hex");
}

export function markAfter(before: Mark, record: LogRecord): Mark {
  return {
    seq: record.seq,
    hash: record.hash,
    digest: sha256(`${before.digest}\n${record.text}`),
    lasting: record.isLasting ? sha256(`${before.lasting}\n${record.text}`) : before.lasting,
  };
}
