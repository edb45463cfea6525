import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject } from "@/lib/json/value";
import { ruleSchema, type StoredRule } from "./rule";

const FIELDS = [...ruleSchema.keyof().options, "managed"] as const;

/** A rule for people to read and compare, a value to a line. A token is only ever said to be there. */
export function ruleText(rule: StoredRule, tokenNote = "hidden"): string {
  const consult = rule.consult?.token ? { ...rule.consult, token: `(${tokenNote})` } : rule.consult;
  const shown = { ...rule, consult };
  return FIELDS.map((field) => linesOf(field, shown[field])).join("");
}

function linesOf(name: string, value: unknown, indent = ""): string {
  if (value === undefined) return "";
  const inner = `${indent}  `;
  if (indent === "" && Array.isArray(value))
    return `${name}:\n${value.map((item) => `${inner}- ${item}\n`).join("")}`;
  if (indent === "" && isJsonObject(value)) {
    return `${name}:\n${Object.entries(value)
      .map(([key, member]) => linesOf(key, member, inner))
      .join("")}`;
  }
  // Quotes tell the text "5" from the number under `set`.
  const isBare = typeof value === "string" && indent === "";
  return `${indent}${name}: ${isBare ? value.replaceAll("\n", `\n${inner}`) : stringifyJson(value)}\n`;
}
