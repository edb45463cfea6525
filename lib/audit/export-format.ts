import { z } from "zod";
import { tryParseJson } from "@/lib/json/parse";
import { type Checkpoint, checkpointSchema } from "./checkpoint";
import { isLasting, type LogRecord, sha256 } from "./mark";

const FORMAT = "gatehouse-audit/1";
const CHECK = /,"check":"([0-9a-f]*)"\}$/;

const headerSchema = z.strictObject({ format: z.literal(FORMAT), checkpoint: checkpointSchema });
const columnsSchema = z.object({
  chain: z.string(),
  seq: z.int32(),
  kind: z.string(),
  trace_id: z.string().optional(),
  hash: z.string(),
});

export interface ExportedRecord extends LogRecord {
  chain: string;
  isIntact: boolean;
}

/** The checkpoint that ends an export also opens it, so that one pass is enough and a cut file says what it lacks. */
export function headerLine(checkpoint: Checkpoint): string {
  return `${JSON.stringify({ format: FORMAT, checkpoint })}\n`;
}

export function parseHeader(line: string): Checkpoint | undefined {
  return headerSchema.safeParse(tryParseJson(line)).data?.checkpoint;
}

/** `check` proves nothing, as anyone can work it out. It only points at the very record when a digest fails. */
export function recordLine({ text }: LogRecord, isIntact: boolean): string {
  return `${text.slice(0, -1)},"check":"${isIntact ? checkOf(text) : ""}"}\n`;
}

export function parseRecord(line: string): ExportedRecord | undefined {
  const columns = columnsSchema.safeParse(tryParseJson(line)).data;
  if (!columns) return undefined;
  const { chain, seq, hash, kind, trace_id: traceId } = columns;
  const check = CHECK.exec(line);
  const text = check ? `${line.slice(0, check.index)}}` : line;
  return {
    chain,
    seq,
    hash,
    text,
    isLasting: isLasting(kind, traceId),
    isIntact: check?.[1] === checkOf(text),
  };
}

function checkOf(text: string): string {
  return sha256(text).slice(0, 16);
}
