import type { Json, JsonObject } from "@/lib/json/value";
import {
  BINARY_TYPE,
  essenceOf,
  FORM_TYPE,
  isConcreteType,
  isJsonType,
  JSON_TYPE,
  MULTIPART_TYPE,
} from "../http/media-types";
import type { Placement } from "../http/route";
import { asList, asObject, asText } from "../http/subschemas";
import type { ApiDocument } from "./document";
import { OperationError } from "./faults";
import type { Operation } from "./operations";

// What an operation takes, in one shape for Swagger 2 and OpenAPI 3. Schemas are still as the document wrote them.

export interface Input {
  placement: Placement;
  schema: Json;
  required: boolean;
  description?: string;
}

export interface RequestBody {
  mediaType: string;
  schema: Json;
  required: boolean;
  description?: string;
  encoding: JsonObject;
}

const PLACES: unknown[] = ["path", "query", "header", "cookie"];

const COLLECTION_STYLES: Record<string, string> = {
  ssv: "spaceDelimited",
  tsv: "tabDelimited",
  pipes: "pipeDelimited",
};

export function inputsOf(
  document: ApiDocument,
  operation: Operation,
): { parameters: Input[]; body?: RequestBody } {
  const declared = parametersOf(document, operation);
  const isSwagger = document.version === "2.0";
  const parameters = declared
    .filter((parameter) => PLACES.includes(parameter.in))
    .map(isSwagger ? fromSwagger : fromOpenapi);
  const body = isSwagger
    ? swaggerBody(declared, operation.fields.consumes ?? document.root.consumes)
    : openapiBody(document.follow(operation.fields.requestBody));
  return { parameters, body };
}

/** An operation's own parameter replaces its path's parameter of the same name and place. */
function parametersOf(document: ApiDocument, { fields, shared }: Operation): JsonObject[] {
  const all = [...asList(shared.parameters), ...asList(fields.parameters)].map((parameter) =>
    document.follow(parameter),
  );
  if (all.some((parameter) => parameter.in !== "body" && !(parameter.in && asText(parameter.name)))) {
    throw new OperationError("One of its parameters lacks a name or a place.");
  }
  const keyOf = ({ in: place, name }: JsonObject) =>
    `${place} ${place === "header" ? asText(name).toLowerCase() : name}`;
  return [...new Map(all.map((parameter) => [keyOf(parameter), parameter])).values()];
}

/** How an OpenAPI 3 parameter, or a form field's encoding, says that it is written. */
export function styleOf({ style, explode, allowReserved }: JsonObject): Partial<Placement> {
  return {
    style: asText(style) || undefined,
    explode: typeof explode === "boolean" ? explode : undefined,
    allowReserved: allowReserved === true || undefined,
  };
}

function inputOf(parameter: JsonObject, schema: Json, writing: Partial<Placement>): Input {
  return {
    placement: { in: parameter.in as Placement["in"], name: asText(parameter.name), ...writing },
    schema,
    required: parameter.required === true || parameter.in === "path",
    description: asText(parameter.description),
  };
}

function fromOpenapi(parameter: JsonObject): Input {
  const [mediaType, media] = Object.entries(asObject(parameter.content))[0] ?? [];
  if (mediaType) return inputOf(parameter, asObject(media).schema ?? {}, { mediaType });

  const writing = styleOf(parameter);
  if (parameter.in !== "query") writing.allowReserved = undefined;
  return inputOf(parameter, parameter.schema ?? {}, writing);
}

/** In Swagger 2 a parameter is its own schema. */
function fromSwagger(parameter: JsonObject): Input {
  const { required: _, ...schema } = parameter;
  const format = asText(parameter.collectionFormat);
  const isJoined = parameter.type === "array" && format !== "multi";
  return inputOf(
    parameter,
    parameter.schema ?? schema,
    isJoined ? { style: COLLECTION_STYLES[format], explode: false } : {},
  );
}

function swaggerBody(parameters: JsonObject[], consumes: Json | undefined): RequestBody | undefined {
  const types = asList(consumes).map(asText);
  const whole = parameters.findLast((parameter) => parameter.in === "body");
  if (whole) {
    const content = (types.length > 0 ? types : [JSON_TYPE]).map((type) => [
      type,
      { schema: whole.schema ?? {} },
    ]);
    return openapiBody({ ...whole, content: Object.fromEntries(content) });
  }

  const fields = parameters.filter((parameter) => parameter.in === "formData");
  if (fields.length === 0) return undefined;
  const essences = types.map(essenceOf);
  const hasFile = fields.some(({ type, items }) => type === "file" || asObject(items).type === "file");
  const isMultipart = hasFile || (essences.includes(MULTIPART_TYPE) && !essences.includes(FORM_TYPE));

  const inputs = fields.map(fromSwagger);
  const byName = (pick: (input: Input) => unknown) =>
    Object.fromEntries(inputs.map((input) => [input.placement.name, pick(input) as Json]));
  const required = inputs.filter((input) => input.required).map(({ placement }) => placement.name);
  return {
    mediaType: isMultipart ? MULTIPART_TYPE : FORM_TYPE,
    schema: { type: "object", properties: byName(({ schema }) => schema), required },
    required: required.length > 0,
    encoding: byName(({ placement }) => placement),
  };
}

function openapiBody({ content, required, description }: JsonObject): RequestBody | undefined {
  const offered = Object.keys(asObject(content));
  if (offered.length === 0) return undefined;

  const withEssence = (...essences: string[]) => offered.find((type) => essences.includes(essenceOf(type)));
  const chosen =
    withEssence(JSON_TYPE) ??
    offered.find(isJsonType) ??
    withEssence(FORM_TYPE) ??
    withEssence(MULTIPART_TYPE) ??
    offered[0] ??
    "";
  const { schema = {}, encoding } = asObject(asObject(content)[chosen]);
  return {
    mediaType: sentAs(chosen, schema),
    schema,
    required: required === true,
    description: asText(description),
    encoding: asObject(encoding),
  };
}

/** A range such as `image/*` is kept for a file, whose own type then counts. */
function sentAs(mediaType: string, schema: Json): string {
  if (isConcreteType(mediaType)) return mediaType;
  const takesJson = /^(\*|application)\/\*(\+json)?$/.test(essenceOf(mediaType));
  if (takesJson && asObject(schema).format !== "binary") return JSON_TYPE;
  return /^[\w*]+\/\*$/.test(mediaType) ? mediaType : BINARY_TYPE;
}

/** What to ask for, where a successful answer cannot be plain JSON. */
export function acceptOf(document: ApiDocument, { fields }: Operation): string | undefined {
  const successes = Object.entries(asObject(fields.responses)).filter(([status]) => status.startsWith("2"));
  const produced =
    document.version === "2.0"
      ? asList(fields.produces ?? document.root.produces).map(asText)
      : successes.flatMap(([, response]) => Object.keys(asObject(document.followIfLocal(response).content)));
  const types = [...new Set(produced.filter(isConcreteType))];
  if (types.length === 0 || types.some((type) => essenceOf(type) === JSON_TYPE)) return undefined;
  return `${types.find(isJsonType) ?? types.toSorted().join(", ")}, */*;q=0.1`;
}
