import draft2020Applicator from "ajv/dist/refs/json-schema-2020-12/meta/applicator.json" with {
  type: "json",
};
import draft2020Content from "ajv/dist/refs/json-schema-2020-12/meta/content.json" with { type: "json" };
import draft2020Core from "ajv/dist/refs/json-schema-2020-12/meta/core.json" with { type: "json" };
import draft2020Format from "ajv/dist/refs/json-schema-2020-12/meta/format-annotation.json" with {
  type: "json",
};
import draft2020MetaData from "ajv/dist/refs/json-schema-2020-12/meta/meta-data.json" with { type: "json" };
import draft2020Unevaluated from "ajv/dist/refs/json-schema-2020-12/meta/unevaluated.json" with {
  type: "json",
};
import draft2020Validation from "ajv/dist/refs/json-schema-2020-12/meta/validation.json" with {
  type: "json",
};
import draft2020 from "ajv/dist/refs/json-schema-2020-12/schema.json" with { type: "json" };
import draft7 from "ajv/dist/refs/json-schema-draft-07.json" with { type: "json" };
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

const METASCHEMAS: { $id: string }[] = [
  draft7,
  draft2020,
  draft2020Applicator,
  draft2020Content,
  draft2020Core,
  draft2020Format,
  draft2020MetaData,
  draft2020Unevaluated,
  draft2020Validation,
];

export function draftNamedBy(uri: string): Draft | undefined {
  return DRAFTS.get(withoutVariants(uri));
}

export function draftKnows(draft: Draft, keyword: string): boolean {
  return draft >= (INTRODUCED_IN.get(keyword) ?? 0);
}

/** The only documents outside itself that a schema can refer to: those that say "this is a schema". */
export function metaschemaAt(uri: string): JsonObject | undefined {
  return METASCHEMAS.find(({ $id }) => withoutVariants($id) === withoutVariants(uri));
}

/** Real schemas vary in the scheme and in how the address ends. */
function withoutVariants(uri: string): string {
  return uri.replace(/^https?:\/\/|\/?#?$/g, "");
}
