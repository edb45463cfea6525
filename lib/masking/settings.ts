// Browser code may import this file.

import { RE2JS } from "re2js";
import { z } from "zod";
import { type DataType, personalTypes } from "./data-types";

/** From the mildest to the strictest. */
export const maskActions = ["keep", "partial", "pseudonym", "redact", "block"] as const;

export type MaskAction = (typeof maskActions)[number];

/** `uninspected` is content that cannot be read as text: images, audio and other binary data. */
export type ChoiceType = DataType | "uninspected";

const CUSTOM_TYPE = /^custom:[a-z][a-z0-9_-]*$/;

const customName = z
  .string()
  .max(40)
  .regex(/^[a-z][a-z0-9_-]*$/, "must be lower-case letters, digits, - and _, starting with a letter");

function typeSchema<Type extends ChoiceType>(builtIn: readonly string[]): z.ZodType<Type, string> {
  const message = `must be one of ${builtIn.join(", ")}, or custom:NAME`;
  return z.string().refine((type) => builtIn.includes(type) || CUSTOM_TYPE.test(type), message) as never;
}

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(200);

const text = z.string().trim().min(1).max(200);

/** A name, or the start of one followed by `*`. */
const namePattern = text.regex(/^[^*]*\*?$/, "may have * only at its end");

const regex = z
  .string()
  .min(1)
  .max(1000)
  .superRefine((source, context) => {
    const problem = problemWithRegex(source);
    if (problem) context.addIssue({ code: "custom", message: problem });
  });

function problemWithRegex(source: string): string | undefined {
  try {
    return RE2JS.compile(source).test("") ? "must not match empty text" : undefined;
  } catch {
    return "is not a valid RE2 expression, which has no look-around and no back-references";
  }
}

export const patternSchema = z.strictObject({ name: customName, regex, secret: z.boolean().optional() });

export const dictionarySchema = z.strictObject({
  name: customName,
  words: z.array(text.min(2)).min(1).max(10_000),
});

export const choiceSchema = z
  .strictObject({
    types: listOf(typeSchema<ChoiceType>([...personalTypes, "secret", "uninspected"])).optional(),
    sources: listOf(namePattern).optional(),
    tools: listOf(namePattern).optional(),
    fields: listOf(text).optional(),
    agents: listOf(namePattern).optional(),
    /** Says that the `fields` hold this type, whatever their names and values look like. */
    holds: typeSchema<DataType>([...personalTypes, "secret"]).optional(),
    action: z.enum(maskActions).default("partial"),
  })
  .superRefine(({ types, fields, holds, action }, context) => {
    const refuse = (key: string, message: string) =>
      context.addIssue({ code: "custom", path: [key], message });
    if (holds && !fields) refuse("holds", "needs fields, to say which fields hold that type");
    if (holds && types) refuse("types", "cannot be given together with holds");
    if (!types?.includes("uninspected")) return;
    if (action !== "keep" && action !== "block") refuse("action", "must be keep or block for uninspected");
    if (fields) refuse("fields", "cannot be given for uninspected");
  });

export const restoreInSchema = z.strictObject({ tools: listOf(namePattern), arguments: listOf(text) });

export const maskingSettingsSchema = z
  .strictObject({
    patterns: z.array(patternSchema).max(50).default([]),
    dictionaries: z.array(dictionarySchema).max(50).default([]),
    /** Values that are never masked, unless they are secrets. `*@acme.com` is every address at that domain. */
    exceptions: z.array(text).max(10_000).default([]),
    /** Of those that match, the one that sets the most conditions wins, and among equals the strictest. */
    choices: z.array(choiceSchema).max(500).default([]),
    /** The arguments in which pseudonyms are turned back into their values. */
    restoreIn: z.array(restoreInSchema).max(200).default([]),
  })
  .superRefine((settings, context) => {
    const refuse = (path: PropertyKey[], message: string) =>
      context.addIssue({ code: "custom", path, message });
    const defined = new Set<string>();
    for (const list of ["patterns", "dictionaries"] as const) {
      for (const [index, { name }] of settings[list].entries()) {
        if (defined.has(`custom:${name}`))
          refuse([list, index, "name"], "is already the name of a pattern or dictionary");
        defined.add(`custom:${name}`);
      }
    }
    for (const { holds } of settings.choices) if (holds) defined.add(holds);
    for (const [index, { types = [] }] of settings.choices.entries()) {
      const unknown = types.find((type) => type.startsWith("custom:") && !defined.has(type));
      if (unknown)
        refuse(["choices", index, "types"], `names ${unknown}, which no pattern or dictionary defines`);
    }
  });

export type MaskingSettings = z.output<typeof maskingSettingsSchema>;

export type Choice = MaskingSettings["choices"][number];

export const defaultMaskingSettings: MaskingSettings = maskingSettingsSchema.parse({});
