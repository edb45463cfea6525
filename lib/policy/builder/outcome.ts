import type { Condition } from "./conditions";
import type { Draft } from "./draft";

type Outcome = Pick<Draft, "kind" | "verdict" | "overrides" | "zone" | "content" | "models">;

/** Whether a match can only make the gate stricter, or only laxer. `trusted` may do either. */
const TIGHTENS = {
  external: true,
  trusted: undefined,
  internal: false,
  records: true,
  code: false,
  public: false,
};

export function mayOverride({ kind, verdict, models }: Outcome): boolean {
  return !models && (kind === "verdict" || kind === "change") && verdict !== "" && verdict !== "deny";
}

/**
 * What an absent value has to count as, for leaving it out to gain an agent nothing. Undefined, which denies,
 * for a rule that both restricts a call and releases it: an agent could gain by a match and by a miss.
 */
export function safeIfAbsent(outcome: Outcome): boolean | undefined {
  const { kind, verdict, overrides = [], zone, content } = outcome;
  if (kind === "classify") {
    const directions = new Set([zone, content].flatMap((value) => (value ? [TIGHTENS[value]] : [])));
    return directions.size === 1 ? [...directions][0] : undefined;
  }
  if (verdict === "hold" && mayOverride(outcome) && overrides.length > 0) return undefined;

  const releases = verdict === "allow" || verdict === "warn" || verdict === "mask";
  if (!releases || outcome.models || kind === "budget" || kind === "consult") return true;
  return kind === "change" || verdict === "mask" ? undefined : false;
}

/** Rows that were safe about an absent value stay so. */
export function changeOutcome(draft: Draft, change: Partial<Outcome>): Draft {
  const changed = { ...draft, ...change };
  if (typeof draft.when === "string") return changed;

  const [wasSafe, ifAbsent] = [safeIfAbsent(draft), safeIfAbsent(changed)];
  const rows = draft.when.rows.map((row) =>
    mayBeAbsent(row) && row.ifAbsent === wasSafe ? { ...row, ifAbsent } : row,
  );
  return { ...changed, when: { ...draft.when, rows } };
}

const mayBeAbsent = ({ field: [variable] }: Condition) => variable === "args" || variable === "run";
