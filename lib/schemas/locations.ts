import { unescape as percentDecode } from "node:querystring";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { DEFAULT_DRAFT, type Draft, draftKnows, draftNamedBy, metaschemaAt } from "./drafts";
import { clip, SchemaError } from "./error";
import { appendStep, type Step, stepsOf } from "./pointer";

/** A place in a document where a schema stands. */
export type Location = { schema: Json; pointer: string; draft: Draft; resource: Resource };

/** A document, or a part of one with its own `$id`. References and anchors are relative to it. */
export type Resource = {
  uri: string;
  /** The pointer of the schema at its root. */
  root: string;
  anchors: Map<string, Location>;
  dynamicAnchors: Map<string, Location>;
};

/** `$recursiveAnchor` is a dynamic anchor without a name. */
export const RECURSIVE_ANCHOR = "";

export const TOOL_SCHEMA = "#";

const UNNAMED_DOCUMENT = "schema://tool/";

const HOLDS_SCHEMAS = new Set(
  `additionalItems additionalProperties allOf anyOf contains else if items not oneOf prefixItems
   propertyNames then unevaluatedItems unevaluatedProperties`.split(/\s+/),
);
const HOLDS_NAMED_SCHEMAS = new Set(
  "$defs definitions dependencies dependentSchemas patternProperties properties".split(" "),
);

/** Finds the schemas in one document. It knows no other tool's `$id`, and never fetches anything. */
export class Locations {
  readonly root: Location;
  private readonly byPointer = new Map<string, Location>();
  private readonly byUri = new Map<string, Location[]>();

  constructor(schema: Json) {
    this.root = this.addDocument(schema, UNNAMED_DOCUMENT, TOOL_SCHEMA);
  }

  /** The schema under `parent`, also where no keyword holds it, as in OpenAPI's `components`. */
  below(parent: Location, steps: Step[]): Location | undefined {
    const pointer = steps.reduce<string>(appendStep, parent.pointer);
    const known = this.byPointer.get(pointer);
    if (known) return known;
    const schema = steps.reduce<Json | undefined>(memberOf, parent.schema);
    return schema === undefined ? undefined : this.add({ ...parent, schema, pointer });
  }

  resolve(from: Location, keyword: string, reference: string): Location {
    const fail = (cause: string): never => {
      throw new SchemaError(appendStep(from.pointer, keyword), `"${clip(reference)}" ${cause}`);
    };
    const [address, fragment] = splitReference(reference);
    const [root, ...namesakes] = address
      ? this.resourcesAt(absolute(address, from))
      : [this.byPointer.get(from.resource.root) as Location];

    if (!root) return fail("is outside this schema, and other documents are never fetched");
    if (namesakes.some(({ schema }) => canonicalJson(schema) !== canonicalJson(root.schema))) {
      return fail("is the $id of several different schemas");
    }
    const isPointer = fragment === "" || fragment.startsWith("/");
    const target = isPointer ? this.below(root, stepsOf(fragment)) : root.resource.anchors.get(fragment);
    return target ?? fail("points to nothing in this schema");
  }

  private resourcesAt(uri: string): Location[] {
    const known = this.byUri.get(uri);
    if (known) return known;
    const metaschema = metaschemaAt(uri);
    return metaschema ? [this.addDocument(metaschema, uri, `${uri}#`)] : [];
  }

  private addDocument(schema: Json, uri: string, pointer: string): Location {
    const root = this.add({ schema, pointer, draft: DEFAULT_DRAFT, resource: newResource(uri, pointer) });
    this.byUri.set(uri, [root]);
    return root;
  }

  private add(location: Location): Location {
    const { schema, pointer } = location;
    this.byPointer.set(pointer, location);
    if (!isJsonObject(schema)) return location;

    this.identify(location, schema);
    for (const [keyword, value] of Object.entries(schema)) {
      if (HOLDS_NAMED_SCHEMAS.has(keyword) && isJsonObject(value)) {
        for (const name of Object.keys(value)) this.below(location, [keyword, name]);
      } else if (HOLDS_SCHEMAS.has(keyword) && Array.isArray(value)) {
        for (const index of value.keys()) this.below(location, [keyword, index]);
      } else if (HOLDS_SCHEMAS.has(keyword)) {
        this.below(location, [keyword]);
      }
    }
    return location;
  }

  /** Applies what a schema says about itself: its draft, its address and its anchors. */
  private identify(location: Location, schema: JsonObject): void {
    if (typeof schema.$schema === "string" && schema.$schema)
      location.draft = draftOf(location, schema.$schema);
    const { draft } = location;

    const id = draft === 4 ? schema.id : schema.$id;
    if (typeof id === "string" && !isBareReference(location)) {
      const [address, anchor] = splitReference(id);
      if (address) this.startResource(location, absolute(address, location));
      if (anchor) location.resource.anchors.set(anchor, location);
    }

    const { anchors, dynamicAnchors } = location.resource;
    if (typeof schema.$anchor === "string") anchors.set(schema.$anchor, location);
    if (typeof schema.$dynamicAnchor === "string" && draftKnows(draft, "$dynamicAnchor")) {
      anchors.set(schema.$dynamicAnchor, location);
      dynamicAnchors.set(schema.$dynamicAnchor, location);
    }
    if (schema.$recursiveAnchor === true && location.pointer === location.resource.root) {
      dynamicAnchors.set(RECURSIVE_ANCHOR, location);
    }
  }

  private startResource(location: Location, uri: string): void {
    location.resource = newResource(uri, location.pointer);
    const namesakes = this.byUri.get(uri) ?? [];
    namesakes.push(location);
    this.byUri.set(uri, namesakes);
  }
}

/** Up to draft 7, every keyword beside a `$ref` is ignored. */
export function isBareReference({ schema, draft }: Location): boolean {
  return draft <= 7 && isJsonObject(schema) && typeof schema.$ref === "string";
}

export function splitReference(reference: string): [address: string, fragment: string] {
  const hash = reference.indexOf("#");
  if (hash === -1) return [reference, ""];
  return [reference.slice(0, hash), percentDecode(reference.slice(hash + 1))];
}

function newResource(uri: string, root: string): Resource {
  return { uri, root, anchors: new Map(), dynamicAnchors: new Map() };
}

function draftOf({ pointer }: Location, uri: string): Draft {
  const draft = draftNamedBy(uri);
  if (draft) return draft;
  throw new SchemaError(`${pointer}/$schema`, `"${clip(uri)}" is not a supported draft (4 to 2020-12)`);
}

function absolute(address: string, { resource, pointer }: Location): string {
  const url = URL.parse(address, resource.uri);
  if (!url) throw new SchemaError(pointer, `"${clip(address)}" is not a valid address`);
  return url.href;
}

function memberOf(value: Json | undefined, step: Step): Json | undefined {
  const isContainer = Array.isArray(value) || isJsonObject(value);
  return isContainer && Object.hasOwn(value, step) ? (value as JsonObject)[step] : undefined;
}
