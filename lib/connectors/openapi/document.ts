import { unescape as percentDecode } from "node:querystring";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { stepsOf } from "@/lib/schemas/pointer";
import { asObject } from "../http/subschemas";
import { OperationError, unusableDocument } from "./faults";
import { lineAt, MAX_DEPTH, parseYaml } from "./yaml";

const MIB = 1024 * 1024;
export const MAX_DOCUMENT_BYTES = 32 * MIB;
/** YAML takes far more time and memory to read than JSON. */
const MAX_YAML_LENGTH = 12 * MIB;
const MAX_REFERENCE_CHAIN = 32;

export const documentTooLarge = () => unusableDocument(`it is larger than ${MAX_DOCUMENT_BYTES / MIB} MiB`);

export type Version = "2.0" | "3.0" | "3.1";

export class ApiDocument {
  readonly root: JsonObject;
  readonly version: Version;
  /** The URL that it was fetched from, if it was. */
  readonly address: string | undefined;

  constructor(root: Json, address?: string) {
    this.root = asObject(root);
    this.version = versionOf(this.root);
    this.address = address;
  }

  /** What a reference points to. Throws an `OperationError` if that is not in this document. */
  target(reference: string): Json {
    // Older Swagger tools write a definition's bare name.
    const definitions = asObject(this.root.definitions);
    if (Object.hasOwn(definitions, reference)) return definitions[reference] as Json;
    if (!reference.startsWith("#")) {
      const shown = reference.replace(/\/\/[^/]*@|\?[^#]*/g, "").slice(0, 200);
      throw new OperationError(
        `It needs "${shown}", which is outside the document. Gatehouse never fetches a remote $ref.`,
      );
    }
    let value: Json | undefined = reference.startsWith("#/") ? this.root : undefined;
    for (const step of stepsOf(percentDecode(reference))) {
      const holder: JsonObject = Object(value);
      value = Object.hasOwn(holder, step) ? holder[step] : undefined;
    }
    if (value === undefined)
      throw new OperationError(`"${reference.slice(0, 200)}" points to nothing in the document.`);
    return value;
  }

  /** The object itself, or the one that its chain of references ends in. What stands beside a reference prevails. */
  follow(value: Json | undefined): JsonObject {
    let object = asObject(value);
    for (let steps = 0; typeof object.$ref === "string"; steps++) {
      if (steps === MAX_REFERENCE_CHAIN) throw new OperationError("Its references go round in a loop.");
      const { $ref, ...beside } = object;
      object = { ...asObject(this.target(String($ref))), ...beside };
    }
    return object;
  }

  /** Like `follow`, for a part that an operation can do without. */
  followIfLocal(value: Json | undefined): JsonObject {
    try {
      return this.follow(value);
    } catch {
      return {};
    }
  }
}

/** Rejects with a `SourceError` that names the cause and the line. */
export async function parseDocument(source: string | Uint8Array, address?: string): Promise<ApiDocument> {
  if (source.length > MAX_DOCUMENT_BYTES) throw documentTooLarge();
  const text = typeof source === "string" ? source.replace(/^\uFEFF/, "") : decode(source);

  if (/^\s*</.test(text))
    throw unusableDocument("it is HTML or XML. Give the JSON or YAML file, not a page that shows it");
  if (/^\s*\{\s*"/.test(text)) return new ApiDocument(readJson(text), address);
  if (text.length > MAX_YAML_LENGTH)
    throw unusableDocument(`it is YAML of more than ${MAX_YAML_LENGTH / MIB} MiB. Convert it to JSON`);
  return new ApiDocument(await parseYaml(text), address);
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw unusableDocument("it is not UTF-8 text. Save it as UTF-8");
  }
}

function readJson(text: string): Json {
  try {
    return parseJson(text, { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!isJsonError(error)) throw error;
    throw unusableDocument(
      error.message.replace(
        /^Invalid JSON at position (\d+):/,
        (_, offset) => `on line ${lineAt(text, Number(offset))}, the JSON is invalid:`,
      ),
    );
  }
}

function versionOf({ swagger, openapi, paths = {} }: JsonObject): Version {
  if (swagger === undefined && openapi === undefined)
    throw unusableDocument("it has neither an openapi nor a swagger field");
  if (!isJsonObject(paths)) throw unusableDocument("its paths are not a mapping");
  if (/^2(\.0)?$/.test(String(swagger))) return "2.0";
  if (/^3(\.0\b|$)/.test(String(openapi))) return "3.0";
  if (/^3\.1\b/.test(String(openapi))) return "3.1";
  throw unusableDocument("its version is not Swagger 2, OpenAPI 3.0 or OpenAPI 3.1");
}
