/**
 * What clients substitute (`${input:key}`, `${env:KEY}`, `${KEY:-default}`, `$KEY`, `%KEY%`, `{env:KEY}`), and
 * what instructions leave for their reader (`<your key>`, `{{key}}`, `YOUR_KEY_HERE`).
 */
const PLACEHOLDER = new RegExp(
  [
    String.raw`\$\{[^{}]{1,200}\}`,
    String.raw`\{\{[\w. -]{1,80}\}\}`,
    String.raw`\{(env|file):[^{}]{1,200}\}`,
    String.raw`(?<=^|[\s=:])\$[A-Z_][A-Z\d_]*(?=$|[\s/])`,
    String.raw`(?<=^|[\s=])%[A-Z_]{3,}%`,
    String.raw`<[A-Za-z][\w -]{1,80}>`,
    String.raw`(?<![\w-])(YOUR_[A-Z\d_]+|your[_-][\w-]{1,60}[_-]here)\b`,
  ].join("|"),
  "g",
);

/** The name of a variable or a placeholder that holds a credential. */
export const CREDENTIAL_NAME = /(key|pat|password|secret|token)\W*$/i;

export interface Placeholder {
  /** As it is written. */
  text: string;
  /** What `${NAME:-default}` gives. */
  fallback: string | undefined;
}

/**
 * The blanks in a source's settings, for a person to fill in. They are never read from Gatehouse's own environment,
 * which holds its keys. Runs in the browser too.
 */
export function findPlaceholders(settings: Record<string, unknown>): Placeholder[] {
  const found = new Set<string>();
  mapTexts(settings, (text) => {
    for (const [placeholder] of text.matchAll(PLACEHOLDER)) found.add(placeholder);
    return text;
  });
  return [...found]
    .filter((text) => !isForTheProgram(text, settings.env))
    .map((text) => ({ text, fallback: /^\$\{\w+:-(.*)\}$/.exec(text)?.[1] }));
}

/** A value goes in as it is, in one pass: it is never split, and never searched for further placeholders. */
export function fillPlaceholders<Settings>(
  settings: Settings,
  values: ReadonlyMap<string, string>,
): Settings {
  return mapTexts(settings, (text) =>
    text.replace(PLACEHOLDER, (found) => values.get(found) ?? found),
  ) as Settings;
}

/** Some programs expand `${NAME}` in their arguments themselves, from a variable that the same settings give them. */
function isForTheProgram(placeholder: string, env: unknown): boolean {
  const name = /^\$\{(\w+)\}$/.exec(placeholder)?.[1];
  const variables = new Map(Object.entries(env ?? {}));
  const isUsedByVariable = [...variables.values()].some((value) => String(value).includes(placeholder));
  return name !== undefined && variables.has(name) && !isUsedByVariable;
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapTexts(member, change)]));
}
