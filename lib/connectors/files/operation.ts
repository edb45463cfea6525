import type { Root } from "./root";

/** What each file operation works within. */
export interface Operation {
  root: Root;
  resultBytes: number;
  /** False for a call that was judged as creating something: it must then replace nothing. */
  mayReplace: boolean;
  /** For a call that was previewed: throws if its paths have changed since. */
  confirm?(): Promise<void>;
  signal: AbortSignal;
}
