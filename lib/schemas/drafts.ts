import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { JsonObject } from "@/lib/json/value";

/** Numbered so that a later draft compares greater. */
export type Draft = 4 | 6 | 7 | 2019 | 2020;

export const DEFAULT_DRAFT: Draft = 2020;

const DRAFTS = new Map<string, Draft>([
  ["json-schema.org/draft-04/schema", 4],
  ["json-schema.org/draft-05/schema", 4],
  ["json-schema.org/draft-06/schema", 6],
  ["json-schema.org/draft-07/schema", 7],
  ["json-schema.org/draft-7/schema", 7],
  ["json-schema.org/draft/2019-09/schema", 2019],
  ["json-schema.org/draft/2020-12/schema", 2020],
  ["json-schema.org/schema", DEFAULT_DRAFT],
  ["spec.openapis.org/oas/3.1/dialect/base", 2020],
]);

const INTRODUCED_IN = new Map<string, Draft>([
  ["if", 7],
  ["$anchor", 2019],
  ["$recursiveAnchor", 2019],
  ["$recursiveRef", 2019],
  ["dependentRequired", 2019],
  ["dependentSchemas", 2019],
  ["maxContains", 2019],
  ["minContains", 2019],
  ["unevaluatedItems", 2019],
  ["unevaluatedProperties", 2019],
  ["$dynamicAnchor", 2020],
  ["$dynamicRef", 2020],
  ["prefixItems", 2020],
]);

export function draftNamedBy(uri: string): Draft | undefined {
  return DRAFTS.get(withoutVariants(uri));
}

export function draftKnows(draft: Draft, keyword: string): boolean {
  return draft >= (INTRODUCED_IN.get(keyword) ?? 0);
}

/** The only documents outside itself that a schema can refer to: those that say "this is a schema". */
export function metaschemaAt(uri: string): JsonObject | undefined {
  // Asking ajv for its copies works in every bundler, which importing its JSON files does not.
  const metaschemas = Object.entries({ ...new Ajv().schemas, ...new Ajv2020().schemas });
  const [, found] = metaschemas.find(([id]) => withoutVariants(id) === withoutVariants(uri)) ?? [];
  return found?.schema as JsonObject | undefined;
}

/** Real schemas vary in the scheme and in how the address ends. */
function withoutVariants(uri: string): string {
  return uri.replace(/^https?:\/\/|\/?#?$/g, "");
}
