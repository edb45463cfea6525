import type { Json, JsonObject } from "@/lib/json/value";
import { entriesAt, listAt, schemasIn } from "../overlay/keywords";
import { type Overlay, STRICT_MODES, type StrictMode } from "../overlay/overlay";
import { Shapes } from "../overlay/shapes";
import { rejects, VENDORS } from "../overlay/strict-modes";
import type { Finding } from "./finding";

/** One for each vendor that rejects the schema as it is shown. Open objects and missing types have their own. */
export function strictFindings(shown: Json, { simplifyFor = [] }: Overlay): Finding[] {
  const shapes = new Shapes(shown);
  const isRecursive = shapes.isRecursive(shapes.root.schema);

  return STRICT_MODES.flatMap((mode): Finding[] => {
    const constructs = new Set([...schemasIn(shown)].flatMap((schema) => rejectedIn(mode, schema)));
    if (Object(shown).anyOf || Object(shown).allOf) constructs.add("a union at the top");
    if (isRecursive && mode === "anthropic") constructs.add("recursion");
    if (constructs.size === 0) return [];

    return [
      {
        rule: mode,
        place: [],
        message: `${VENDORS[mode]}'s strict mode rejects: ${[...constructs].join(", ")}.`,
        fix: {
          label: isRecursive ? "Simplify, ending its recursion" : "Show a simpler schema",
          patch: { simplifyFor: [...new Set([...simplifyFor, mode])] },
          drastic: isRecursive,
        },
      },
    ];
  });
}

function rejectedIn(mode: StrictMode, schema: JsonObject): string[] {
  const found = Object.entries(schema).flatMap(([keyword, value]) =>
    rejects(mode, keyword, value) ? [keyword] : [],
  );
  if (mode === "openai") {
    const required = new Set(listAt(schema, "required"));
    if (entriesAt(schema, "properties").some(([name]) => !required.has(name)))
      found.push("optional arguments");
  } else if (schema.anyOf && (schema.type || schema.properties)) {
    found.push("anyOf beside a type");
  }
  return found;
}
