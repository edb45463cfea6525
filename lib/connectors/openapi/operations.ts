import { hash } from "node:crypto";
import type { Effect } from "@/lib/db/generated/enums";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { effectOfOperation } from "../http/effect";
import { asList, asObject, asText } from "../http/subschemas";
import type { ApiDocument } from "./document";
import { reasonOf } from "./faults";

/** TRACE is left out: all it does is echo the request, credentials included. */
const METHODS = ["get", "put", "post", "delete", "options", "head", "patch"];

export interface Operation {
  name: string;
  method: string;
  path: string;
  effect: Effect;
  /** Its own fields, as the document has them. */
  fields: JsonObject;
  /** Those of its path, which it shares with the path's other operations. */
  shared: JsonObject;
  /** Set for a path whose operations cannot even be listed. */
  withheld?: string;
}

export function operationsOf(document: ApiDocument): Operation[] {
  const found = Object.entries(asObject(document.root.paths))
    .filter(([path]) => !path.startsWith("x-"))
    .flatMap(([path, item]): Operation[] => {
      try {
        return operationsAt(path, document.follow(item));
      } catch (error) {
        const unknown = { method: "ANY", path, effect: "destructive", fields: {}, shared: {} } as const;
        return [{ ...unknown, name: nameFromRoute(unknown), withheld: reasonOf(error) }];
      }
    });

  // Every holder of a shared name is renamed, so that no name depends on the document's order.
  const byRoute = renameTwins(found, (twin) => (twin.fields.operationId ? nameFromRoute(twin) : undefined));
  return renameTwins(byRoute, ({ method, path }) => hash("sha256", `${method} ${path}`, "hex").slice(0, 6));
}

function operationsAt(path: string, shared: JsonObject): Operation[] {
  return METHODS.flatMap((key) => {
    const fields = shared[key];
    if (!isJsonObject(fields)) return [];
    const route = { method: key.toUpperCase(), path };
    const id = asText(fields.operationId).trim();
    return {
      ...route,
      name: id || nameFromRoute(route),
      effect: effectOfOperation({ ...route, name: id }),
      fields,
      shared,
    };
  });
}

/** `GET /pets/{petId}` is `get_pets_petId`. */
function nameFromRoute({ method, path }: { method: string; path: string }): string {
  return [method.toLowerCase(), ...(path.match(/[A-Za-z\d]+/g) ?? [])].join("_");
}

function renameTwins(
  operations: Operation[],
  suffixOf: (twin: Operation) => string | undefined,
): Operation[] {
  const holders = new Map<string, number>();
  for (const { name } of operations) holders.set(name, (holders.get(name) ?? 0) + 1);
  return operations.map((operation) => {
    const suffix = holders.get(operation.name) !== 1 && suffixOf(operation);
    return suffix ? { ...operation, name: `${operation.name}_${suffix}` } : operation;
  });
}

/** The base URL that the document gives. It is relative if it names no host and the document was not fetched. */
export function serverOf({ root, version, address }: ApiDocument, operation?: Operation): string {
  const written =
    version === "2.0"
      ? swaggerServer(root, address)
      : openapiServer([operation?.fields, operation?.shared, root]);
  if (!URL.canParse(written, address)) return written;
  const { protocol, origin, pathname } = new URL(written, address);
  return /^https?:$/.test(protocol) ? origin + pathname.replace(/\/+$/, "") : "";
}

function swaggerServer({ schemes, host, basePath }: JsonObject, address = ""): string {
  const listed = asList(schemes).length > 0 ? asList(schemes) : [address.split(":", 1)[0] || "https"];
  const scheme = listed.includes("https") ? "https" : "http";
  const path = asText(basePath).replace(/^\/*/, "/");
  return host ? `${scheme}://${host}${path}` : path;
}

function openapiServer(levels: (JsonObject | undefined)[]): string {
  const { url, variables } = asObject(levels.map((level) => asList(level?.servers)[0]).find(Boolean));
  const defaultOf = (_: string, name: string) =>
    String(asObject(asObject(variables)[name]).default ?? "<unset>");
  return asText(url).replace(/\{([^{}]+)\}/g, defaultOf) || "/";
}
