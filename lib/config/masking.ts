import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { maskingLists, type StoredMasking } from "@/lib/masking/admin/store";
import {
  choiceSchema,
  dictionarySchema,
  type MaskingSettings,
  maskingSettingsSchema,
  patternSchema,
  restoreInSchema,
} from "@/lib/masking/settings";
import { check, child, type Entry, listedEntries } from "./check";
import { isMapping } from "./document";

const KEYS = [maskingSettingsSchema, choiceSchema, patternSchema, dictionarySchema, restoreInSchema].flatMap(
  ({ shape }) => Object.keys(shape),
);

/** Undefined if the file leaves masking to the console. */
export function readMaskingSection(section: Entry): MaskingSettings | undefined {
  if (section.value === undefined) return undefined;

  // Left without a value, a condition would widen its choice to everything.
  for (const { path, value } of listedEntries(child(section, "choices"))) {
    const empty = Object.entries(isMapping(value) ? value : {}).filter(([, given]) => given === undefined);
    for (const [key] of empty)
      section.document.refuse([...path, key], "has no value. Give it one, or remove it");
  }

  for (const pattern of listedEntries(child(section, "patterns"))) {
    const { path, value } = child(pattern, "regex");
    const cause =
      typeof value === "string" && patternSchema.shape.regex.safeParse(value).error?.issues[0]?.message;
    if (cause) section.document.refuseWithin(path, 0, cause);
  }

  const settings = check(section, maskingSettingsSchema, KEYS);
  return settings && parseStored(stringifyJson(settings));
}

/** The lists in which the console has something that the file, by taking masking over, would drop. */
export function listsLosingItems({ managed, settings }: StoredMasking, declared: MaskingSettings): string[] {
  if (managed) return [];
  return maskingLists.filter((list) => {
    const identityOf = (item: string | object) =>
      canonicalJson(isMapping(item) && "name" in item ? item.name : item);
    const kept = new Set(declared[list].map(identityOf));
    return settings[list].some((item) => !kept.has(identityOf(item)));
  });
}

/** One line for each change. Words and exceptions are only counted, since a diff ends up in logs. */
export function compareMasking(before: Partial<MaskingSettings>, after: Partial<MaskingSettings>): string[] {
  const [old, current] = [entriesOf(before), entriesOf(after)];
  const linesOf = (sign: string, from: typeof old, absentIn: typeof old) => {
    const counts = new Map<string, number>();
    for (const [key, label] of from) if (!absentIn.has(key)) counts.set(label, (counts.get(label) ?? 0) + 1);
    return [...counts].map(([label, count]) => `${sign} ${label.replace(/^#/, String(count))}`);
  };
  return [...linesOf("-", old, current), ...linesOf("+", current, old)];
}

/** What is shown for each entry, by its identity. `#` stands for how many share that label. */
function entriesOf(settings: Partial<MaskingSettings>): Map<string, string> {
  const { choices = [], patterns = [], restoreIn = [], dictionaries = [], exceptions = [] } = settings;
  const shown = Object.entries({ choice: choices, pattern: patterns, restoreIn }).flatMap(([noun, items]) =>
    items.map((item) => `${noun} ${stringifyJson(item as JsonObject)}`),
  );
  return new Map([
    ...shown.map((line) => [line, line] as const),
    ...dictionaries.flatMap(({ name, words }) =>
      words.map((word) => [`word ${name} ${word}`, `# of the words of ${name}`] as const),
    ),
    ...exceptions.map((value) => [`exception ${value}`, "# of the exceptions"] as const),
  ]);
}
