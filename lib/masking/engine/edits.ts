import type { DataType } from "../data-types";
import type { MaskAction } from "../settings";
import { EDITS_IN_A_STEP, type Steps } from "./steps";

export interface Reason {
  type: DataType;
  why: string;
  action: MaskAction;
}

/** Replaces a stretch of a text. Lists of edits are in order, and never overlap. */
export interface Edit {
  start: number;
  end: number;
  text: string;
  /** Only for explanations, in which a value that is kept is an edit too. */
  reason: Reason | undefined;
}

export function* applyEdits(text: string, edits: Edit[]): Steps<string> {
  if (edits.length === 0) return text;
  let edited = "";
  let pieces: string[] = [];
  let position = 0;
  for (let index = 0; index < edits.length; index++) {
    const edit = edits[index] as Edit;
    pieces.push(text.slice(position, edit.start), edit.text);
    position = edit.end;
    if (pieces.length < 2 * EDITS_IN_A_STEP) continue;
    edited += pieces.join("");
    pieces = [];
    yield;
  }
  pieces.push(text.slice(position));
  return edited + pieces.join("");
}
