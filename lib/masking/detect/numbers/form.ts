import type { PersonalType } from "../../data-types";
import { ahead } from "../patterns";
import type { Cue, CueKind } from "./cues";

export interface Candidate {
  text: string;
  start: number;
  end: number;
  written: string;
  digits: string;
  cue: Cue | undefined;
}

/** One way of writing one type of number. */
export interface NumberForm {
  type: PersonalType;
  why: string;
  pattern: RegExp;
  accepts: (candidate: Candidate) => boolean;
}

/** A pattern that must take a whole number, never the beginning of a longer id, a decimal or a mask. */
export function wholeNumber(source: string): RegExp {
  return ahead(String.raw`(?:${source})(?![\w%]|[.:]\d|-(?:[\d*]|[a-fA-F]{0,11}\d)|\*{3})`);
}

export function isLabelled({ cue }: Candidate, kind: CueKind): boolean {
  return cue?.kind === kind && cue.direct;
}

/** True unless a label says that this is an order number, an id or the like. */
export function mayBePersonal(candidate: Candidate): boolean {
  return !isLabelled(candidate, "other");
}

export function hasDigits({ digits }: Candidate, least: number, most: number): boolean {
  return digits.length >= least && digits.length <= most;
}

export function looksLikeDate({ written }: Candidate): boolean {
  return /^(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?: |$)/.test(
    written,
  );
}

/** Milliseconds since 1970, between the years 2001 and 2065. */
export function looksLikeTimestamp({ written }: Candidate): boolean {
  return /^[12]\d{12}$/.test(written);
}

/** Space-separated groups go on before or after the candidate, as in a long tracking number. */
export function isPartOfRow({ text, start, end, written }: Candidate): boolean {
  if (!written.includes(" ")) return false;
  return (
    /\d $/.test(text.slice(Math.max(0, start - 2), start)) || /^ \d+(?![\d/])/.test(text.slice(end, end + 6))
  );
}
