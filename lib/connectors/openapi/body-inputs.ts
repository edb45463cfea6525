import type { Json, JsonObject } from "@/lib/json/value";
import { FILE_SCHEMA } from "../http/body";
import {
  essenceOf,
  FORM_TYPE,
  isConcreteType,
  isJsonType,
  isTextType,
  MULTIPART_TYPE,
} from "../http/media-types";
import type { Placement } from "../http/route";
import { asList, asObject, asText } from "../http/subschemas";
import { type Input, type RequestBody, styleOf } from "./inputs";
import type { SchemaConverter } from "./schemas";
import { referenceIn } from "./variants";

export interface BodyInputs {
  inputs: Input[];
  /** The schema of fields that the body allows without naming them. */
  others?: Json;
  /** Each is a choice between sets of fields, one of which must be given. */
  choices: { keyword: string; sets: string[][] }[];
}

const UNIONS = ["oneOf", "anyOf"];
/** They judge the body as a whole, so they would not hold for its fields mixed with the parameters. */
const WHOLE_KEYWORDS = [
  "if",
  "not",
  "patternProperties",
  "propertyNames",
  "dependentRequired",
  "dependentSchemas",
];

/** An object's fields become arguments of their own. Any other body is the one argument `body`. */
export function bodyInputs(body: RequestBody, converter: SchemaConverter): BodyInputs {
  const essence = essenceOf(body.mediaType);
  const isForm = essence === FORM_TYPE || essence === MULTIPART_TYPE;
  const parts = converter.partsOf(body.schema);
  if (!isForm && !isJsonType(essence))
    return isTextType(essence) ? textual(body, parts) : whole(body, FILE_SCHEMA, true);

  const unions = parts.flatMap((part) =>
    UNIONS.filter((keyword) => part[keyword]).map((keyword) => ({
      keyword,
      branches: asList(part[keyword]),
    })),
  );
  const choices = unions.filter(({ branches }) => branches.every(onlyRequires));
  const isPlain =
    choices.length === unions.length &&
    parts.every(
      (part) =>
        !WHOLE_KEYWORDS.some((keyword) => keyword in part) &&
        !converter.variants.of(part, referenceIn(body.schema)),
    );
  const isObject = parts.every(({ type = "object" }) => [type].flat().includes("object"));

  // A form's fields each need their own encoding, so those of a union's branches are offered side by side.
  const optional = isForm
    ? unions.flatMap(({ branches }) => branches.flatMap((branch) => converter.partsOf(branch)))
    : [];
  const inputs = isObject && (isPlain || isForm) ? fieldsOf(body, parts, optional, converter) : [];
  const others = parts.map((part) => part.additionalProperties).find((schema) => schema !== undefined);
  const listsNothing = parts.every(({ properties }) => Object.keys(asObject(properties)).length === 0);
  if (inputs.length === 0 && !(isObject && isPlain && (others === false || !listsNothing)))
    return whole(body, body.schema);

  return {
    inputs,
    others: others || undefined,
    choices: choices.map(({ keyword, branches }) => ({
      keyword,
      sets: branches.map((branch) => asList(asObject(branch).required).map(asText)),
    })),
  };
}

function onlyRequires(branch: Json): boolean {
  return Object.keys(asObject(branch)).every((keyword) =>
    /^(required|title|description|type)$/.test(keyword),
  );
}

function whole({ required, description }: RequestBody, schema: Json, file?: true): BodyInputs {
  return {
    inputs: [{ placement: { in: "body", name: "body", file }, schema, required, description }],
    choices: [],
  };
}

/** Such as XML, which the agent writes itself. */
function textual(body: RequestBody, parts: JsonObject[]): BodyInputs {
  const isString = parts.some(({ type }) => type === "string");
  return whole(body, isString ? body.schema : { type: "string", contentMediaType: body.mediaType });
}

function fieldsOf(
  body: RequestBody,
  parts: JsonObject[],
  optional: JsonObject[],
  converter: SchemaConverter,
): Input[] {
  const required = new Set(parts.flatMap((part) => asList(part.required).map(asText)));
  const binding = schemasByName(parts);
  const possible = schemasByName(optional);
  const readOnly = new Set(converter.readOnlyIn([...parts, ...optional]));
  const names = new Set([...binding.keys(), ...possible.keys(), ...(binding.size > 0 ? required : [])]);

  return [...names]
    .filter((name) => !readOnly.has(name))
    .map((name) => {
      const schemas = binding.get(name) ?? possible.get(name) ?? [{}];
      const schema =
        schemas.length === 1 ? (schemas[0] ?? {}) : { [binding.has(name) ? "allOf" : "anyOf"]: schemas };
      const placement: Placement = { in: "field", name, ...encodingOf(body, name) };
      const input = { placement, schema, required: required.has(name) };
      return essenceOf(body.mediaType) === MULTIPART_TYPE ? withFiles(input, converter) : input;
    });
}

function schemasByName(parts: JsonObject[]): Map<string, Json[]> {
  const found = new Map<string, Json[]>();
  for (const [name, schema] of parts.flatMap(({ properties }) => Object.entries(asObject(properties)))) {
    found.set(name, [...(found.get(name) ?? []), schema]);
  }
  return found;
}

function encodingOf({ encoding, mediaType }: RequestBody, name: string): Partial<Placement> {
  if (isJsonType(mediaType)) return {};
  const written = asObject(encoding[name]);
  const style = styleOf(written);
  if (Object.values(style).some((value) => value !== undefined))
    return { ...style, style: style.style ?? "form" };
  const type = asText(written.contentType).split(",", 1)[0]?.trim() ?? "";
  return isConcreteType(type) ? { mediaType: type } : {};
}

function withFiles(input: Input, converter: SchemaConverter): Input {
  const merged = (schema: Json | undefined): JsonObject =>
    Object.assign({}, ...converter.partsOf(schema).reverse());
  const isFile = ({ type, format, contentMediaType, contentEncoding }: JsonObject) =>
    type === "file" ||
    format === "binary" ||
    (contentMediaType !== undefined && contentEncoding === undefined);

  const own = merged(input.schema);
  const item = own.type === "array" ? merged(own.items) : own;
  if (!isFile(item)) return input;

  const { name, mediaType = asText(item.contentMediaType) || undefined } = input.placement;
  return {
    placement: { in: "field", name, mediaType, file: true },
    schema: item === own ? FILE_SCHEMA : { ...own, items: FILE_SCHEMA },
    required: input.required,
    description: asText(own.description),
  };
}
