import type { DataType } from "../data-types";
import { Evidence, type Meaning, type Subject } from "../detect/fields";
import type { MaskAction } from "../settings";

/** Says that a field's values are sensitive, before any is seen. */
export interface Claim {
  type: DataType;
  why: string;
  /**
   * - `likely`: values that can be of the type.
   * - `possible`: values that clearly look like it.
   * - `declared`: every value.
   * - `derived`: computed from sensitive columns, so every value is hidden whole.
   * - `row`: a person's whole row, hidden whole unless it has kept its keys.
   */
  basis: "likely" | "possible" | "declared" | "derived" | "row";
}

/** What is known of an object once it has ended. */
export interface Siblings {
  evidence: number;
  count: number;
}

/** A place in a result: a key under its parent, or a column. All rows share it, so each thing is decided once. */
export class Field {
  readonly name: string;
  readonly meaning: Meaning;
  /** The names by which an admin's choice may know it. */
  keys: readonly string[] = NO_KEYS;
  claim: Claim | undefined = undefined;
  /** The action for the claim's type. */
  action: MaskAction = "partial";
  harmless: Meaning["harmless"];
  /** What its members are about. */
  subject: Subject | undefined;
  /** Set if the siblings decide what its value is. Gives the field to mask by. */
  settle: ((siblings: Siblings, position: number) => Field) | undefined = undefined;
  /** A `name` that awaits its siblings, or a wrapper within one, as `S` is in `name: { S: … }`. */
  holdsBareName = false;
  /** Where it stands in the answer to an SQL statement. */
  sqlLevel: "envelope" | "row" | undefined = undefined;

  members: Map<string, Field> | undefined = undefined;
  /** Set once its key is known to hold nothing sensitive. */
  hasPlainKey = false;
  /** Values in which nothing was found. */
  cleanValues: Set<string> | undefined = undefined;
  /** Rows repeat their keys in order, so a scanner first tries the key that came here last time. */
  firstMember: Field | undefined = undefined;
  nextSibling: Field | undefined = undefined;
  spelling = "";

  constructor(name = "", meaning: Meaning = NO_MEANING) {
    this.name = name;
    this.meaning = meaning;
    this.harmless = meaning.harmless;
    this.subject = meaning.subject;
  }
}

const NO_KEYS: readonly string[] = [];
const NO_MEANING: Meaning = { evidence: Evidence.none };
