import type { Place } from "../overlay/overlay";
import type { Patch } from "../overlay/places";

/** What each finding takes from a score of 100. */
export const PENALTIES = {
  reasoning: 15,
  "open-object": 10,
  openai: 10,
  anthropic: 10,
  untyped: 10,
  "unbounded-string": 5,
  "unbounded-array": 5,
};

export type LintRule = keyof typeof PENALTIES;

export interface Finding {
  rule: LintRule;
  place: Place;
  message: string;
  fix: {
    label: string;
    /** An edit to the overlay, at the finding's place. */
    patch: Patch;
    /** It takes away something that the tool may need, so "Fix all" leaves it to a person. */
    drastic?: boolean;
  };
}

export function idOf({ rule, place }: Finding): string {
  return JSON.stringify([rule, ...place]);
}

export function scoreOf(findings: Finding[]): number {
  return Math.max(
    0,
    findings.reduce((score, { rule }) => score - PENALTIES[rule], 100),
  );
}
