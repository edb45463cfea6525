import type { DataType } from "./data-types";
import { type Meaning, meaningOf } from "./detect/fields";
import type { Lexicon } from "./lexicon";
import { type Choice, type ChoiceType, type MaskAction, maskActions } from "./settings";

const MEANINGS_KEPT = 5000;
const LONGEST_KEPT_NAME = 64;

/** `first_name`, `firstName` and `First Name` are one field. A dot joins it to its table or parent key. */
export function fieldKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}.]/gu, "");
}

export const strictness = (action: MaskAction) => maskActions.indexOf(action);

function conditionsIn({ types, holds, sources, tools, fields, agents }: Choice): number {
  return [types ?? holds, sources, tools, fields, agents].filter(Boolean).length;
}

/** How one agent's results from one tool are masked. */
export class Profile {
  readonly lexicon: Lexicon;
  /** Whether any choice depends on the field. If none does, fields need not know their keys. */
  readonly namesFields: boolean;
  /** The winner first. */
  readonly #choices: Choice[];
  readonly #meanings = new Map<string, Meaning>();

  /** `choices` are those that apply to the agent, the source and the tool. */
  constructor(lexicon: Lexicon, choices: Choice[]) {
    this.lexicon = lexicon;
    this.namesFields = choices.some(({ fields }) => fields);
    this.#choices = choices
      .map((choice) => ({ ...choice, fields: choice.fields?.map(fieldKey) }))
      .sort((a, b) => conditionsIn(b) - conditionsIn(a) || strictness(b.action) - strictness(a.action));
  }

  /** `fieldKeys` are the names by which a choice may know the field that holds the value. */
  actionFor(type: ChoiceType, fieldKeys: readonly string[] = []): MaskAction {
    const action = this.#choices.find((choice) => covers(choice, type, fieldKeys))?.action;
    if (type === "secret") return action === "block" ? "block" : "redact";
    return action ?? (type === "uninspected" ? "keep" : "partial");
  }

  /** The type that an admin says a field holds. */
  declaredType(fieldKeys: readonly string[]): DataType | undefined {
    if (fieldKeys.length === 0) return undefined;
    return this.#choices.find((choice) => choice.holds && coversField(choice, fieldKeys))?.holds;
  }

  meaningOf(name: string): Meaning {
    let meaning = this.#meanings.get(name);
    if (meaning) return meaning;
    meaning = meaningOf(name);
    if (name.length > LONGEST_KEPT_NAME) return meaning;
    if (this.#meanings.size >= MEANINGS_KEPT) this.#meanings.clear();
    // A slice of a result would keep the whole result in memory.
    this.#meanings.set([...name].join(""), meaning);
    return meaning;
  }
}

function covers(choice: Choice, type: ChoiceType, fieldKeys: readonly string[]): boolean {
  if (!coversField(choice, fieldKeys)) return false;
  if (choice.holds) return choice.holds === type;
  if (choice.types) return choice.types.includes(type);
  return type === "secret" ? choice.action === "block" : type !== "uninspected";
}

function coversField({ fields }: Choice, fieldKeys: readonly string[]): boolean {
  return !fields || fields.some((field) => fieldKeys.includes(field));
}
