import fc from "fast-check";
import { asList, asObject, asText } from "@/lib/connectors/http/subschemas";
import type { Json, JsonObject } from "@/lib/json/value";

const FORMATTED: Record<string, string> = {
  date: "2025-03-04",
  "date-time": "2025-03-04T05:06:07Z",
  email: "someone@example.com",
  uri: "https://example.com/a?b=c",
  url: "https://example.com/a?b=c",
  uuid: "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b",
  byte: "aGVsbG8=",
};

/** Made-up arguments for a tool's input schema. Optional ones are included down to `optionalDepth` levels. */
export function sampleArguments(root: JsonObject, optionalDepth: number): JsonObject {
  /** One schema that says what this one and the first of its choices say together. */
  function flatten(written: Json | undefined): JsonObject {
    const { $ref, allOf, anyOf, oneOf, if: condition, then, ...own } = asObject(written);
    const target = $ref && asObject(root.$defs)[asText($ref).replace("#/$defs/", "")];
    const applies = optionalDepth > 0 || Object.keys(asObject(condition)).length === 0;
    const parts = [target, ...asList(allOf), asList(anyOf)[0], asList(oneOf)[0], applies && then]
      .filter(Boolean)
      .map(flatten);
    const all = [...parts, own];
    const properties = Object.assign({}, ...all.map((part) => part.properties));
    const required = all.flatMap((part) => asList(part.required));
    // Only one branch of a `oneOf` may be met, so what the others require is left out.
    const rivals = [
      ...parts.flatMap((part) => asList(part.rivals)),
      ...asList(oneOf).flatMap((branch) => asList(asObject(branch).required)),
    ];
    return Object.assign({}, ...all, { properties, required, rivals });
  }

  function sample(written: Json | undefined, depth: number): Json {
    const schema = flatten(written);
    if (schema.const !== undefined) return schema.const;
    if (schema.enum) return asList(schema.enum)[0] ?? null;

    const properties = asObject(schema.properties);
    const required = asList(schema.required).map(asText);
    const [type] = [schema.type ?? (Object.keys(properties).length > 0 ? "object" : "string")].flat();
    if (type === "object") {
      const optional =
        depth < optionalDepth
          ? Object.keys(properties).filter((name) => !asList(schema.rivals).includes(name))
          : [];
      return Object.fromEntries(
        [...required, ...optional].map((name) => [name, sample(properties[name], depth + 1)]),
      );
    }
    if (type === "array") {
      const length = Math.max(
        Number(schema.minItems ?? 1),
        schema.uniqueItems ? 1 : Math.min(2, Number(schema.maxItems ?? 2)),
      );
      return Array.from({ length }, () => sample(schema.items, depth + 1));
    }
    if (type === "integer" || type === "number")
      return schema.minimum ?? schema.maximum ?? Number(schema.exclusiveMinimum ?? 0) + 7;
    if (type === "boolean") return true;
    return type === "null" ? null : sampleText(schema);
  }

  return asObject(sample(root, 0));
}

function sampleText({ format, pattern, minLength = 1, maxLength = 1000 }: JsonObject): string {
  const plain =
    FORMATTED[asText(format)] ?? "a b&c=d".padEnd(Number(minLength), "x").slice(0, Number(maxLength));
  if (!pattern || new RegExp(asText(pattern)).test(plain)) return plain;
  const candidates = fc.sample(fc.stringMatching(new RegExp(asText(pattern))), { seed: 1, numRuns: 50 });
  return candidates.find(({ length }) => length >= Number(minLength) && length <= Number(maxLength)) ?? plain;
}
