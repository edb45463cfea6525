interface FieldTypes {
  bool: boolean;
  double: number;
  string: string;
  "list<string>": string[];
}

/** Describes a group of values that rules can read. The checker, the editor and the types all derive from it. */
export type Fields = Record<string, { type: keyof FieldTypes; description: string }>;

export type ValuesOf<Group extends Fields> = { [Name in keyof Group]: FieldTypes[Group[Name]["type"]] };

const EMPTY: FieldTypes = { bool: false, double: 0, string: "", "list<string>": [] };

/** For a call with no argument of the group's kind, so that a rule over every tool can still be evaluated. */
export function emptyValues<Group extends Fields>(fields: Group): ValuesOf<Group> {
  const entries = Object.entries(fields).map(([name, { type }]) => [name, EMPTY[type]]);
  return Object.fromEntries(entries);
}
