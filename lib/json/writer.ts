import { type ExactNumber, isExactNumber } from "./value";

export type Style = {
  /** One level of indentation, or "" for a single line. */
  indent: string;
  keysOf: (object: object) => string[];
  spell: (number: ExactNumber | bigint) => string;
};

/** Follows `JSON.stringify` in all but what the style decides. A root that JSON cannot hold becomes null. */
export function writeJson(root: unknown, { indent, keysOf, spell }: Style): string {
  const colon = indent ? ": " : ":";

  function write(input: unknown, margin: string): string | undefined {
    const value = hasToJson(input) && !isExactNumber(input) ? input.toJSON() : input;
    if (typeof value === "bigint" || isExactNumber(value)) return spell(value);
    if (typeof value !== "object" || value === null) return JSON.stringify(value);

    const inner = margin + indent;
    let body = "";
    if (Array.isArray(value)) {
      for (const item of value) body += `${body && ","}${inner}${write(item, inner) ?? "null"}`;
      return `[${body}${body && margin}]`;
    }
    for (const key of keysOf(value)) {
      const member = write((value as Record<string, unknown>)[key], inner);
      if (member !== undefined) body += `${body && ","}${inner}${JSON.stringify(key)}${colon}${member}`;
    }
    return `{${body}${body && margin}}`;
  }

  return write(root, indent && "\n") ?? "null";
}

export function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return (
    typeof value === "object" && value !== null && "toJSON" in value && typeof value.toJSON === "function"
  );
}
