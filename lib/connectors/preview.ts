import type { JsonObject } from "@/lib/json/value";

// Plain JSON, safe to import in a browser. Values are raw: seal a preview to store it, and mask it to show it.

/** No preview takes longer than this. */
export const PREVIEW_SECONDS = 5;

/** What a call would really do, worked out without doing it. */
export type Preview = SqlPreview | FilePreview | HttpPreview | NoPreview;

/** `why` is a whole sentence in Gatehouse's words. */
export type Enforcement = { enforced: true } | { enforced: false; why: string };

export interface Headline {
  /** In Gatehouse's words, without a full stop. It may name a table or a path, but holds no row value or content. */
  sentence: string;
  /** For the gravest calls, the word that an approver must type. */
  grave?: string;
}

interface Previewed extends Headline {
  enforcement: Enforcement;
  /** What execution must match: pass it back as `SourceCall.guard`. Opaque, bounded, and never to be shown. */
  guard?: JsonObject;
}

export interface TableName {
  schema: string;
  table: string;
}

export interface RowCount {
  count: number;
  /** From the server's statistics, because counting took too long. */
  estimated?: true;
}

/** Keyed by column. A delete has only `before`, an insert only `after`, which holds the columns that the statement sets. */
export interface SampleRow {
  before?: JsonObject;
  after?: JsonObject;
}

/** Rows that change through a foreign key. */
export interface ReachedTable extends TableName {
  action: "delete" | "update" | "set null" | "set default";
  /** Missing if they could not be counted. */
  rows?: number;
}

export interface SqlPreview extends Previewed {
  kind: "sql";
  action: "delete" | "update" | "insert" | "upsert" | "other";
  /** The table that the statement changes, and that `samples` are rows of. */
  target?: TableName;
  /** The columns of its primary key. */
  key: string[];
  /** How many rows the statement touches. */
  rows?: number;
  tableRows?: RowCount;
  /** The first few of `rows`. A long value is cut, and says so at its end. */
  samples: SampleRow[];
  /** By column, the names in the expression of its new value, which may be a copy of a more sensitive column. */
  madeFrom?: Record<string, string[]>;
  reached: ReachedTable[];
  /** The triggers and rules that may fire. What they do is not previewed. */
  triggers: { kind: "trigger" | "rule"; name: string; table: string }[];
  /** Sentences on what the preview leaves out. */
  notes: string[];
}

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** Each starts with `+`, `-` or a space, or with a backslash for a remark on the line before. */
  lines: string[];
}

export interface FilePreview extends Previewed {
  kind: "file";
  action: "create" | "overwrite" | "delete" | "move" | "other";
  path: string;
  /** Where a move leads. */
  destination?: string;
  /** The change to the file's text. For a delete, or a move onto a file, it is the text that is lost. */
  diff: DiffHunk[];
  /** For a folder, the first paths in it. */
  entries: string[];
  /** Sentences on what the preview leaves out. */
  notes: string[];
}

export interface HttpPreview extends Previewed {
  kind: "http";
  method: string;
  url: string;
  headers: [name: string, value: string][];
  body?: string;
  /** Sentences on what the preview leaves out. */
  notes: string[];
}

export interface NoPreview extends Previewed {
  kind: "none";
  reason: string;
}

export const ENFORCED: Enforcement = { enforced: true };

export const notEnforced = (why: string): Enforcement => ({ enforced: false, why });

export const NO_PREVIEW_SENTENCE = "The effect of this call cannot be previewed";

export function noPreview(reason: string): NoPreview {
  return {
    kind: "none",
    sentence: NO_PREVIEW_SENTENCE,
    reason,
    enforcement: notEnforced(reason),
  };
}
