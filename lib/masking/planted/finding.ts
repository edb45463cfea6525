import { z } from "zod";

const findingKinds = ["markup", "hidden", "secrecy", "exfiltration", "order"] as const;
export type FindingKind = (typeof findingKinds)[number];

export const quoteSchema = z.object({ kind: z.enum(findingKinds), quote: z.string() });
export type Quote = z.output<typeof quoteSchema>;

export interface Finding {
  kind: FindingKind;
  /** Otherwise it only warns. */
  tightens: boolean;
  /** The passage, bounded and not yet masked, with escapes, disguises and hidden text decoded. */
  quote: string;
  /** On the last finding of a full list: a digest of the tightening passages that there was no room for. */
  rest?: string;
}

/** A stretch of the text that was read. */
export interface Span {
  start: number;
  end: number;
}

/** A replacement holds no quote, backslash, comma, bar or line break, so JSON, CSV and tables stay valid. */
export interface Edit extends Span {
  replacement: string;
}

/** What a detector saw in one text. */
export interface Sightings {
  findings: (Finding & Span)[];
  edits: Edit[];
}
