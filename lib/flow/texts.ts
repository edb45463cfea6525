import { isJsonObject, type Json, mapMembers } from "@/lib/json/value";

/** Every string and number in a value, in order, and every key. */
export function textsIn(value: Json): { values: string[]; keys: string[] } {
  const [values, keys]: [string[], string[]] = [[], []];
  function visit(part: Json): void {
    if (Array.isArray(part)) {
      for (const item of part) visit(item);
    } else if (isJsonObject(part)) {
      for (const [key, member] of Object.entries(part)) {
        keys.push(key);
        visit(member);
      }
    } else if (part !== null && typeof part !== "boolean") {
      values.push(String(part));
    }
  }
  visit(value);
  return { values, keys };
}

export function someText(value: Json | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === "string") return test(value);
  if (Array.isArray(value)) return value.some((item) => someText(item, test));
  return isJsonObject(value) && Object.values(value).some((member) => someText(member, test));
}

/** `argument` is the path to the text, such as `message.to`, in which a list stands for each of its items. */
export function mapTexts(
  value: Json,
  change: (text: string, argument: string) => string,
  argument = "",
): Json {
  if (typeof value === "string") return change(value, argument);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, argument));
  if (!isJsonObject(value)) return value;
  return mapMembers(value, (member, key) => mapTexts(member, change, argument ? `${argument}.${key}` : key));
}

export function isWithin(argument: string, names: string[]): boolean {
  return names.some((name) => argument === name || argument.startsWith(`${name}.`));
}
