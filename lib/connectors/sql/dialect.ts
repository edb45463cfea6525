import type { Syntax } from "@/lib/facts/sql/tokens";
import type { Json, JsonObject } from "@/lib/json/value";
import type { ColumnOrigins } from "../connector";
import type { Address } from "./address";
import type { Placeholder } from "./placeholders";
import type { PreviewDialect } from "./preview/dialect";

export interface Statement {
  sql: string;
  params: Json[];
}

export interface Bounds {
  maxRows: number;
  maxBytes: number;
  timeoutMs: number;
}

export interface Column {
  name: string;
  origin?: ColumnOrigins[string];
  /** Turns what the driver delivered into JSON. Never given NULL. */
  decode(cell: never): Json;
}

export type Cell = string | number | Buffer | null;

/** What a statement gave. One that returns no rows has no columns. */
export interface Outcome {
  columns: Column[];
  rows: Cell[][];
  /** The limit that left rows out. */
  cutBy?: "maxRows" | "resultBytes";
  /** What a write reports about itself, such as `affectedRows`. */
  report?: JsonObject;
}

/** How far a call has come, which decides what a broken connection means. */
export interface Progress {
  /** `undoable`: the statement is out, and the server rolls it back if the connection breaks. */
  stage: "unsent" | "undoable" | "committing";
}

/** Runs queries within a transaction that is already open. */
export interface Reader {
  /** How this session reads quotes. */
  syntax: Syntax;
  select(statement: Statement, timeoutMs?: number): Promise<Outcome>;
}

/** A write whose rows have been checked, and what to check once it has run. */
export interface CheckedWrite {
  statement: Statement;
  /** If given, the last column of each returned row goes here, and not into the outcome. */
  onMark?(mark: string): void;
  /** Throws to have the write rolled back. */
  confirm(affectedRows: number): void;
}

/** Runs first in a write's transaction, which is then serializable. Throws to keep the write from running. */
export type WriteCheck = (reader: Reader) => Promise<CheckedWrite>;

/** One server connection, used by one call at a time. It fails with a `SqlRefusal` or a `SourceError`. */
export interface Session {
  /** Resolves when the connection has gone, whoever ended it. */
  readonly ended: Promise<void>;
  /** Runs in a read-only transaction that is never committed. */
  read(statement: Statement, bounds: Bounds, progress: Progress): Promise<Outcome>;
  /** Commits. It hears from the server before it sends the statement, so a dead connection is found `unsent`. */
  write(statement: Statement, bounds: Bounds, progress: Progress, check?: WriteCheck): Promise<Outcome>;
  /**
   * For looking into a write without running it. Lends one snapshot in a read-only transaction, which locks no row
   * and outlives a query that is refused.
   */
  inspect<Result>(
    write: Statement,
    bounds: Bounds,
    work: (reader: Reader) => Promise<Result>,
  ): Promise<Result>;
  /** Removes whatever the last call left. Rejects if the session cannot be used again. */
  reset(): Promise<void>;
  /** Asks the server, from outside, to stop the running statement. Never rejects. */
  interrupt(): Promise<void>;
  /** Drops the connection at once, and stops any statement on the server. Never rejects. */
  destroy(): Promise<void>;
}

/** For Gatehouse's own queries, which are not held to the limits on an agent's rows. */
export const OWN_BOUNDS: Bounds = { maxRows: 10_000, maxBytes: 16 * 1024 * 1024, timeoutMs: 0 };

/** Runs one of Gatehouse's own catalogue queries. */
export type Lookup = (sql: string, params?: Json[]) => Promise<JsonObject[]>;

export interface TableFilter {
  schema: string | null;
  table: string | null;
  offset: number;
  limit: number;
}

/** What differs between database servers. */
export interface Dialect {
  product: string;
  address: Address;
  syntax: Syntax;
  placeholder: Placeholder;
  /** Gives up, leaving nothing open, when `signal` aborts. */
  open(signal: AbortSignal): Promise<Session>;
  describe(lookup: Lookup, filter: TableFilter): Promise<JsonObject[]>;
  /** Warnings about rights that the tools do not need. */
  diagnose(lookup: Lookup, source: { readOnly: boolean }): Promise<string[]>;
  previews: PreviewDialect;
}
