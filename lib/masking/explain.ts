import type { DataType } from "./data-types";
import { applyEdits } from "./engine/edits";
import { type MaskOptions, readThoroughly } from "./engine/pass";
import { finish } from "./engine/steps";
import { editsFor } from "./engine/text";
import { formatPseudonym } from "./masks";
import type { MaskAction } from "./settings";

export interface ExplainedFinding {
  /** Its place in the sample, in UTF-16 units. */
  start: number;
  end: number;
  type: DataType;
  why: string;
  action: MaskAction;
  /** What stands in that place in the masked text. */
  shown: string;
}

export interface Explanation {
  masked: string;
  findings: ExplainedFinding[];
  blockedBy?: DataType | "uninspected";
}

/** What an agent would get for a text, and why. Its pseudonyms are examples, which stand for nothing. */
export function explainSample(
  text: string,
  { content, profile }: Pick<MaskOptions, "content" | "profile">,
): Explanation {
  const numbers = new Map<string, number>();
  const pseudonymOf = (type: DataType, raw: string) => {
    if (!numbers.has(raw)) numbers.set(raw, numbers.size + 1);
    return formatPseudonym(type, String(numbers.get(raw)).padStart(16, "0"));
  };
  const { masked: edits, pass } = finish(
    readThoroughly({ content, profile, pseudonymOf }, (pass) => {
      pass.explains = true;
      return editsFor(pass, pass.fields.root, undefined, text);
    }),
  );
  return {
    masked: finish(applyEdits(text, edits)),
    findings: edits.flatMap(({ start, end, text: shown, reason }) =>
      reason ? { start, end, shown, ...reason } : [],
    ),
    blockedBy: pass.blockedBy,
  };
}
