import type { DataType } from "./data-types";

/** Hears what a result holds while it is being masked, so that nothing has to read it twice. */
export interface Observer {
  /** What follows belongs to another row, list item or document. Things nested in a row belong to that row. */
  nextRecord(): void;
  /** `shown` is what the agent gets instead, or `raw` itself if that is kept. */
  value(type: DataType, raw: string, shown: string): void;
  /** A field's value or a text, as the agent gets it, unless it is wholly one sensitive value. */
  text(shown: string): void;
}
