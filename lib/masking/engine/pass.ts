import type { DataType } from "../data-types";
import { HIDDEN_SECRET, partialMask, REDACTED } from "../masks";
import type { Observer } from "../observer";
import type { Profile } from "../profile";
import type { MaskAction } from "../settings";
import type { WordIndex } from "../word-index";
import { ChangedRecords } from "./changed-records";
import type { Reason } from "./edits";
import { FieldTree } from "./field-tree";
import { REPEATS_A_VALUE, Repeats } from "./repeats";
import type { SqlOrigins } from "./sql-outputs";
import { Pace, type Steps } from "./steps";

export interface MaskOptions {
  /** In `code` and `public`, only secrets are hidden. */
  content: "records" | "code" | "public";
  profile: Profile;
  /** Without it, a value that should get a pseudonym gets its partial mask. */
  pseudonymOf?(type: DataType, raw: string, action: MaskAction): string;
  /** A value that would get its partial mask gets a pseudonym. */
  prefersPseudonyms?: boolean;
  /** Personal values that this reader may see, whatever the choices say. */
  keeps?(type: DataType, raw: string): boolean;
  /** Values that were found in earlier texts, and count wherever they stand. */
  known?: WordIndex;
  observer?: Observer;
  sql?: SqlOrigins;
}

/** One reading of one result: its options, what has been learnt about it, and what was done to it. */
export class Pass {
  readonly profile: Profile;
  readonly secretsOnly: boolean;
  readonly fields: FieldTree;
  readonly pace = new Pace();
  readonly repeats = new Repeats();
  /** Values that an earlier pass found by their fields, and saw again in free text. */
  readonly repeated: WordIndex | undefined;
  readonly known: WordIndex | undefined;
  readonly uninspected: string[] = [];
  counts: Partial<Record<DataType, number>> = {};
  blockedBy: DataType | "uninspected" | undefined = undefined;
  observer: Observer | undefined;
  /** The latest list of column names, for rows that come as lists. */
  header: string[] | undefined = undefined;
  /** How many texts within texts are open. */
  nesting = 0;
  isError = false;
  explains = false;
  #reason: Reason | undefined = undefined;
  readonly #options: MaskOptions;
  readonly #changes: ChangedRecords | undefined;

  constructor(options: MaskOptions, repeated?: WordIndex) {
    this.#options = options;
    this.profile = options.profile;
    this.secretsOnly = options.content !== "records";
    this.fields = new FieldTree(options.profile, this.secretsOnly, options.sql);
    this.repeated = repeated;
    this.known = options.known;
    this.#changes = repeated && options.observer && new ChangedRecords(options.observer);
    this.observer = this.#changes ?? options.observer;
  }

  /** What the agent gets for a sensitive value. */
  show(type: DataType, raw: string, action: MaskAction): string {
    if (action === "keep") return raw;
    if (type === "secret") return HIDDEN_SECRET;
    if (action === "redact" || action === "block") return REDACTED;
    if (action === "partial" && !this.#options.prefersPseudonyms) return partialMask(type, raw);
    return this.#options.pseudonymOf?.(type, raw, action) ?? partialMask(type, raw);
  }

  keeps(type: DataType, raw: string): boolean {
    if (type === "secret") return false;
    return this.profile.lexicon.isException(type, raw) || (this.#options.keeps?.(type, raw) ?? false);
  }

  record(type: DataType, raw: string, shown: string, action: MaskAction, why: string): void {
    if (action === "block") this.blockedBy ??= type;
    if (action !== "keep") this.counts[type] = (this.counts[type] ?? 0) + 1;
    if (this.explains) this.#reason = { type, why, action };
    if (this.observer && why === REPEATS_A_VALUE) this.#changes?.noteChange();
    // An exception is no personal data at all, while a kept value still is.
    if (action !== "keep" || !this.profile.lexicon.isException(type, raw))
      this.observer?.value(type, raw, shown);
  }

  /** Why the value just recorded was masked. Only a pass that explains has one. */
  takeReason(): Reason | undefined {
    const reason = this.#reason;
    this.#reason = undefined;
    return reason;
  }

  leaveUninspected(kind: string): void {
    if (!this.uninspected.includes(kind)) this.uninspected.push(kind);
    if (this.profile.actionFor("uninspected") === "block") this.blockedBy ??= "uninspected";
  }

  /** For a second copy of something, which is neither counted nor observed again. */
  *quietly<Result>(steps: Steps<Result>): Steps<Result> {
    const { observer, counts } = this;
    this.observer = undefined;
    this.counts = {};
    const result = yield* steps;
    this.observer = observer;
    this.counts = counts;
    return result;
  }
}

/** Reads once, and a second time if a value found by its field is also left standing in free text. */
export function* readThoroughly<Result>(
  options: MaskOptions,
  read: (pass: Pass) => Steps<Result>,
): Steps<{ masked: Result; pass: Pass }> {
  const first = new Pass(options);
  const masked = yield* read(first);
  const repeated = first.repeats.arePossible ? yield* first.repeats.find() : undefined;
  if (!repeated) return { masked, pass: first };
  const second = new Pass(options, repeated);
  return { masked: yield* read(second), pass: second };
}
