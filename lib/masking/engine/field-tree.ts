import { Evidence, isPartOf, type Meaning, type Subject } from "../detect/fields";
import { fieldKey, type Profile } from "../profile";
import { type Claim, Field } from "./field";
import { type Column, type SqlOrigins, SqlOutputs } from "./sql-outputs";

/** Past this many, as in an object keyed by ids, fields are worked out anew each time. */
const FIELDS_KEPT = 10_000;

const BY_SIBLINGS: Claim = { type: "name", basis: "likely", why: "is a name beside a person's details" };
const BY_PARENT: Claim = { type: "name", basis: "likely", why: "is a name in a record about a person" };
const BY_LOOKS: Claim = { type: "name", basis: "possible", why: "is in a name field, and looks like a name" };

/** The fields of one result, each with what its name, its parent, its SQL column and the admin say of it. */
export class FieldTree {
  readonly root = new Field();
  readonly sql: SqlOutputs | undefined;
  readonly #profile: Profile;
  readonly #secretsOnly: boolean;
  /** The parent of fields that a text names, which are no outputs of a statement. */
  readonly #outside = new Field();
  #kept = 0;
  #byPosition: Field[] | undefined;

  constructor(profile: Profile, secretsOnly: boolean, sql: SqlOrigins | undefined) {
    this.#profile = profile;
    this.#secretsOnly = secretsOnly;
    this.sql = !secretsOnly && (sql?.lineage || sql?.origins) ? new SqlOutputs(profile, sql) : undefined;
    if (this.sql) this.root.sqlLevel = "envelope";
  }

  member(parent: Field, name: string): Field {
    const known = parent.members?.get(name);
    if (known) return known;
    const field = this.#create(parent, name);
    if (this.#kept++ >= FIELDS_KEPT) return field;
    parent.members ??= new Map();
    parent.members.set(name, field);
    return field;
  }

  /** The field that a label or a table's name stands for, wherever that is written. */
  named(name: string): Field {
    return this.member(this.#outside, name);
  }

  /** The field of a list's items, or of a table's rows. */
  itemOf(list: Field): Field {
    if (list.sqlLevel !== "envelope") return list;
    const row = this.member(list, ITEM);
    row.sqlLevel = "row";
    return row;
  }

  /** A cell of a row that has no keys and no header. */
  cellAt(position: number): Field | undefined {
    if (!this.sql) return undefined;
    this.#byPosition ??= [];
    const index = Math.min(position, this.sql.width);
    this.#byPosition[index] ??= this.#ofColumn(new Field(), this.sql.at(index), undefined);
    return this.#byPosition[index];
  }

  /** A place whose every value is hidden whole. */
  derived(type: Claim["type"], why: string): Field {
    return this.#claim(new Field(), { type, why, basis: "derived" });
  }

  #create(parent: Field, name: string): Field {
    if (name === ITEM) return Object.assign(new Field(parent.name), { subject: parent.subject });
    const field = new Field(name, this.#profile.meaningOf(name));
    if (this.#profile.namesFields) field.keys = [fieldKey(name), fieldKey(`${parent.name}.${name}`)];
    if (!parent.sqlLevel || !this.sql) return this.#ofName(field, parent);

    const named = this.sql.named(name);
    const mayHoldRows = parent.sqlLevel === "envelope" && this.sql.isEnvelopeKey(name);
    // An output may be called `rows` too, and the key that holds the rows must still be read as that.
    if (mayHoldRows && !describesColumns(name)) field.sqlLevel = "envelope";
    if (named) return this.#ofColumn(field, named, parent);
    if (mayHoldRows) return this.#ofName(field, parent);
    this.#ofColumn(field, this.sql.unnamed(name), parent);
    if (!field.claim) field.sqlLevel = "envelope";
    else if (field.claim.basis === "derived") this.#settleByPosition(field, parent, this.sql);
    return field;
  }

  /** A position tells an output only if no key was lost as a duplicate, or moved for being a number. */
  #settleByPosition(field: Field, parent: Field, sql: SqlOutputs): void {
    const byPosition = new Map<number, Field>();
    field.settle = ({ count, evidence }, position) => {
      if (!sql.isUnnamedAt(position, count) || evidence & Evidence.numberedKey) return field;
      const cell =
        byPosition.get(position) ??
        this.#ofColumn(new Field(field.name, field.meaning), sql.at(position), parent);
      byPosition.set(position, cell);
      return cell.settle ? field : cell;
    };
  }

  #ofColumn(field: Field, column: Column, parent: Field | undefined): Field {
    const ownKeys = field.keys;
    // An alias must not earn a column the choice that was made for another.
    if (column.keys.length > 0 || column.claim) field.keys = column.keys;
    field.subject ??= column.subject;
    if (column.claim && column.claim.basis !== "possible") return this.#claim(field, column.claim);

    const declared = this.#declared(ownKeys);
    const guess = guessFrom(field.meaning);
    if (declared || (guess?.basis === "likely" && !column.isLabel))
      return this.#claim(field, declared ?? guess);
    if (column.isLabel) return Object.assign(field, { harmless: "label" });
    if (column.isBareName || field.meaning.isBareName) {
      return this.#ofBareName(field, column.subject ?? parent?.subject, column.claim);
    }
    field.harmless ??= column.harmless;
    return this.#claim(field, column.claim ?? guess);
  }

  #ofName(field: Field, parent: Field): Field {
    const declared = this.#declared(field.keys);
    if (this.#secretsOnly) return this.#claim(field, declared?.type === "secret" ? declared : undefined);
    const inherited = inheritedFrom(parent, field.name);
    if (inherited) field.keys = [...parent.keys, ...(inherited.basis === "derived" ? [] : field.keys)];
    if (declared || inherited)
      return this.#claim(field, inherited?.basis === "derived" ? inherited : (declared ?? inherited));

    if (parent.holdsBareName && isPartOf("name", field.name)) return this.#ofWrapper(field, parent);
    if (field.meaning.isBareName && parent.harmless === "version")
      return Object.assign(field, { harmless: "version" });
    if (field.meaning.isBareName) return this.#ofBareName(field, parent.subject, undefined);
    if (parent.subject === "thing" && /^title$/i.test(field.name)) field.harmless = "label";
    // A wrapper, or a key that is an id, leaves the subject as it was.
    if (field.meaning.evidence & Evidence.numberedKey || WRAPPER.test(field.name))
      field.subject ??= parent.subject;
    return this.#claim(field, guessFrom(field.meaning));
  }

  #ofWrapper(field: Field, parent: Field): Field {
    field.holdsBareName = true;
    field.settle = (siblings, position) => {
      const settled = parent.settle?.(siblings, position) ?? parent;
      return settled === parent ? field : this.member(settled, field.name);
    };
    return field;
  }

  #ofBareName(field: Field, subject: Subject | undefined, fallback: Claim | undefined): Field {
    if (subject === "person") return this.#claim(field, BY_PARENT);
    if (subject === "organisation") return Object.assign(field, { harmless: "label" });

    const variant = (claim?: Claim) => {
      const settled = new Field(field.name, field.meaning);
      settled.keys = field.keys;
      if (!claim) settled.harmless = "label";
      return this.#claim(settled, claim);
    };
    const [person, maybePerson, thing] = [variant(BY_SIBLINGS), variant(BY_LOOKS), variant()];
    const isLikely = field.meaning.isWeak || fallback;
    field.holdsBareName = true;
    field.settle = ({ evidence }) => {
      if (evidence & Evidence.person) return person;
      if (subject === "thing" || (evidence & Evidence.thing && !isLikely)) return thing;
      return evidence & Evidence.maybePerson || isLikely ? maybePerson : field;
    };
    return field;
  }

  #declared(keys: readonly string[]): Claim | undefined {
    const type = this.#profile.declaredType(keys);
    return type && { type, basis: "declared", why: "is in a field that an admin has marked" };
  }

  #claim(field: Field, claim: Claim | undefined): Field {
    field.claim = claim;
    if (claim) field.action = this.#profile.actionFor(claim.type, field.keys);
    return field;
  }
}

/** No key of a result can be mistaken for it without being masked as strictly as a row. */
const ITEM = "\0item";
const WRAPPER =
  /^(?:data|items?|nodes?|edges|rows|records|results?|list|values|attributes|properties|profile)$/i;

export const describesColumns = (name: string) =>
  /^(?:columns|column_?names|fields|headers?|row_?type)$/i.test(name);

function guessFrom({ type, isWeak }: Meaning): Claim | undefined {
  return type && { type, basis: isWeak ? "possible" : "likely", why: "is in a field that is named for it" };
}

function inheritedFrom({ claim, meaning }: Field, name: string): Claim | undefined {
  if (claim?.basis === "declared" || claim?.basis === "derived") return claim;
  // PostgreSQL numbers the members of a row that has lost its column names.
  if (claim?.basis === "row") return /^f\d+$/.test(name) ? claim : undefined;
  if (claim?.basis === "likely") return isPartOf(claim.type, name) ? claim : undefined;
  if (meaning.isBareName && /^(?:first|last|given|family|middle)$/i.test(name)) return BY_PARENT;
  return claim?.type === "name" && isPartOf("name", name) ? claim : undefined;
}
