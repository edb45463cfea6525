import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { type Intent, intentOfTool } from "./intent";
import { pairsOf, wordsInOrder, wordsToIndex } from "./terms";

export interface Searchable {
  source: string;
  /** The source's own name for it. */
  name: string;
  definition: JsonObject;
}

export type Field = keyof ReturnType<typeof textsOf>;

/** The terms that a tool is found by. */
export type Fields = Map<Field, string[]>;

/** What the ranking knows of a tool, as stems. */
export interface Profile {
  source: string;
  sourceTerms: string[];
  /** The terms of its name that are not its source's. */
  name: string[];
  /** The terms of its description's first sentence, likewise. */
  opening: string[];
  intent: Intent;
}

/** Past this, a text is about arguments and examples. It also bounds the work for each tool. */
const LONGEST_TEXT = 1500;

export function readTool(
  tool: Searchable,
  stem: (word: string) => string,
): { profile: Profile; fields: Fields } {
  const texts = textsOf(tool);
  const fields = new Map(
    Object.entries(texts).map(([field, text]) => [field as Field, wordsToIndex(text).map(stem)]),
  );
  const ofSource = new Set([
    ...(fields.get("source") ?? []),
    ...pairsOf(wordsInOrder(texts.source)).map(stem),
  ]);
  const ownTerms = (text: string) =>
    wordsInOrder(text, (word) => ofSource.has(stem(word)))
      .map(stem)
      .filter((term) => !ofSource.has(term));
  const profile = {
    source: tool.source,
    sourceTerms: wordsInOrder(texts.source).map(stem),
    name: ownTerms(texts.name),
    opening: ownTerms(texts.opening),
    intent: intentOfTool(texts.name, texts.opening),
  };
  return { profile, fields };
}

function textsOf({ source, name, definition }: Searchable) {
  const description = textOf(definition.description);
  const properties = memberOf(definition.inputSchema, "properties");
  return {
    name: textOf(name),
    source,
    title: textOf(definition.title ?? memberOf(definition.annotations, "title")),
    opening: description.split(/[.!?]\s|[。\n]/, 1)[0] ?? "",
    description,
    arguments: isJsonObject(properties) ? textOf(Object.keys(properties).join(" ")) : "",
  };
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value.slice(0, LONGEST_TEXT).trim() : "";
}

function memberOf(value: Json | undefined, key: string): Json | undefined {
  return isJsonObject(value) ? value[key] : undefined;
}
