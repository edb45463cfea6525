import type { Effect } from "@/lib/db/generated/enums";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Offer } from "../connector";
import { toolOffer } from "../tools";

const ROUTE_KEY = "gatehouse/http";

/** Where one value goes, and how it is written there. */
export type Placement = {
  /** A `field` is one member of the body, and `body` is all of it. */
  in: "path" | "query" | "header" | "cookie" | "field" | "body";
  name: string;
  /** An OpenAPI style, or `tabDelimited`. Unset: the place's default. */
  style?: string;
  explode?: boolean;
  allowReserved?: boolean;
  /** The value is written as a document of this type, whatever the style. */
  mediaType?: string;
  /** The value is a file, or a list of files. */
  file?: boolean;
};

/** All that a request is built from, but for the source's settings. It is part of the tool's pinned definition. */
export type Route = {
  method: string;
  /** Only where the settings give no `url`. */
  server?: string;
  /** A template, which may end in a fixed query. */
  path: string;
  arguments: Record<string, Placement>;
  /** Where arguments go that the schema allows without naming them. */
  otherArguments?: "query" | "field";
  body?: { mediaType: string; required: boolean };
  accept?: string;
  /** Where the credential is written, other than in `Authorization`. */
  credential?: Placement[];
};

export function routedOffer(tool: {
  name: string;
  description: string;
  effect: Effect;
  inputSchema: JsonObject;
  route: Route;
}): Offer {
  const { route, ...described } = tool;
  const offer = toolOffer(described);
  // The round trip drops what is unset, so that the definition is the same once it has been stored.
  offer.definition._meta = { [ROUTE_KEY]: JSON.parse(JSON.stringify(route)) };
  return offer;
}

export function routeOf({ definition }: Offer): Route {
  return (definition._meta as JsonObject)[ROUTE_KEY] as Route;
}

/** For agents. A route names the server, and the arguments that an overlay hides. */
export function withoutRoute(definition: JsonObject): JsonObject {
  const { _meta, ...rest } = definition;
  return isJsonObject(_meta) && ROUTE_KEY in _meta ? rest : definition;
}

export function isSafeMethod(method: string): boolean {
  return method === "GET" || method === "HEAD" || method === "OPTIONS";
}

export const PATH_VARIABLE = /\{([^{}/]+)\}/g;

export function variablesIn(template: string): string[] {
  return Array.from(template.matchAll(PATH_VARIABLE), ([, name = ""]) => name);
}
