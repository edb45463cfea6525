import { Evidence } from "../detect/fields";
import type { Field, Siblings } from "./field";
import { describesColumns } from "./field-tree";
import type { Pass } from "./pass";

/** Bounds the work left for an object's end. */
const MOST_DEFERRED = 64;
const MOST_COLUMNS = 2000;
const MOST_NAMES = 200;
const COLUMN_NAME = /^[\p{L}_#?][\p{L}\d_ .()#?*/-]{0,63}$/u;
/** Stands in for siblings that cannot be waited for. */
const WORST_CASE: Siblings = { evidence: Evidence.person | Evidence.numberedKey, count: -1 };

/** An object or a list while it is read, from text or from a value. It gives each member its field. */
export class Container implements Siblings {
  readonly field: Field;
  readonly parent: Container | undefined;
  readonly isList: boolean;
  readonly depth: number;
  /** Whether it is, or lies in, one record. */
  readonly isInRecord: boolean;
  evidence: number = Evidence.none;
  count = 0;
  lastMember: Field | undefined = undefined;
  readonly #pass: Pass;
  /** A list within a list, whose items are cells. */
  readonly #isRow: boolean;
  #deferred: (() => void)[] | undefined = undefined;
  #shownKeys: Map<string, number> | undefined = undefined;
  /** Its texts so far, if they may be the names of columns. */
  #columnNames: string[] | undefined = undefined;
  /** Its last two texts that may say what its `value` is. */
  #label: string | undefined = undefined;
  #earlierLabel: string | undefined = undefined;

  constructor(pass: Pass, field: Field, parent: Container | undefined, isList: boolean, isOneValue = false) {
    this.#pass = pass;
    this.#isRow = isList && !isOneValue && parent?.isList === true && !field.claim;
    this.field = field;
    this.parent = parent;
    this.isList = isList;
    this.depth = (parent?.depth ?? 0) + 1;
    this.isInRecord = parent ? parent.#keepsInRecord(field) : false;
    if (!isList) return;
    if (parent?.isList ? parent.count === 1 && !pass.header : describesColumns(field.name))
      this.#columnNames = [];
  }

  #keepsInRecord(child: Field): boolean {
    if (this.isInRecord || this.isList) return true;
    return (
      (this.evidence & Evidence.person) !== 0 &&
      (child.subject !== "person" || child.claim?.basis === "likely")
    );
  }

  member(name: string): Field {
    return this.enter(this.#pass.fields.member(this.field, name));
  }

  enter(field: Field): Field {
    this.count++;
    this.evidence |= field.meaning.evidence;
    this.lastMember = field;
    if (field.meaning.evidence & Evidence.numberedKey) this.#nextRecord();
    return field;
  }

  item(): Field {
    const { fields, header } = this.#pass;
    const position = this.count++;
    this.#nextRecord();
    if (!this.#isRow) return fields.itemOf(this.field);

    const name = header?.[position];
    if (name === undefined) return (this.field.sqlLevel && fields.cellAt(position)) || this.field;
    const field = fields.member(this.field, name);
    this.evidence |= field.meaning.evidence;
    return field;
  }

  #nextRecord(): void {
    if (!this.isInRecord) this.#pass.observer?.nextRecord();
  }

  /** Hears each short text, to learn the header of rows that come as lists, and the label of a pair. */
  hear(field: Field, text: string): void {
    if (field.meaning.inPair === "label") {
      this.#earlierLabel = this.#label;
      this.#label = text;
    }
    const list = field.meaning.isBareName && !this.isList ? this.parent : this;
    const names = list ? list.#columnNames : undefined;
    if (names && names.length < MOST_COLUMNS) names.push(text);
  }

  /** The field by which to mask a string: in `{ name: "phone", value: … }`, that of the label. */
  fieldOfText(field: Field): Field {
    if (field.meaning.inPair !== "value" || field.claim) return field;
    const { profile, fields } = this.#pass;
    const label = [this.#label, this.#earlierLabel].find(
      (text) => text !== undefined && COLUMN_NAME.test(text) && profile.meaningOf(text).type,
    );
    return label === undefined ? field : fields.named(label);
  }

  /** Two keys may have one mask, and an object must keep both. */
  distinctKey(mask: string): string {
    this.#shownKeys ??= new Map();
    const uses = (this.#shownKeys.get(mask) ?? 0) + 1;
    this.#shownKeys.set(mask, uses);
    return uses === 1 ? mask : `${mask} (${uses})`;
  }

  /** Masks the current member once its siblings are known. What was deferred last is done first. */
  defer(field: Field, mask: (settled: Field) => void): void {
    const position = this.count - 1;
    this.#deferred ??= [];
    if (this.#deferred.length >= MOST_DEFERRED) mask(field.settle?.(WORST_CASE, position) ?? field);
    else this.#deferred.push(() => mask(field.settle?.(this, position) ?? field));
  }

  /** For an object whose end was never seen. */
  abandon(): void {
    this.evidence |= Evidence.maybePerson | Evidence.numberedKey;
    this.close();
  }

  close(): void {
    for (let mask = this.#deferred?.pop(); mask; mask = this.#deferred?.pop()) mask();
    if (this.isList) this.#nextRecord();
    const names = this.#columnNames;
    if (!names || names.length !== this.count) return;
    if (!this.parent?.isList || this.#looksLikeHeader(names)) this.#pass.header = names;
  }

  #looksLikeHeader(names: string[]): boolean {
    // The rows of an SQL answer are data, whatever they spell.
    if (this.field.sqlLevel || !names.every((name) => COLUMN_NAME.test(name))) return false;
    return names.some((name) => {
      const { type, isBareName } = this.#pass.profile.meaningOf(name);
      return type ?? isBareName;
    });
  }
}

/** Settles a column, or a field that wraps its values. Unless it is a thing's, a `name` then goes by its looks. */
export function settleByLooks(field: Field, evidence: number = Evidence.none): Field {
  if (!field.holdsBareName) return field;
  return field.settle?.({ evidence: evidence | Evidence.maybePerson, count: -1 }, -1) ?? field;
}

/** For readers that know the names of all the members before they read any. */
export function siblingsNamed({ profile }: Pass, names: string[]): Siblings {
  let evidence: number = Evidence.none;
  for (const name of names.slice(0, MOST_NAMES)) evidence |= profile.meaningOf(name).evidence;
  return { evidence, count: -1 };
}
