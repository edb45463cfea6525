import type { JsonObject } from "@/lib/json/value";
import { declaredKeys } from "@/lib/schemas/compile";
import { type Connection, type ConnectionHost, type Offer, SourceError } from "../connector";
import { Api } from "./api";
import { FILE_SCHEMA } from "./body";
import { fixedPlacements, isSamePlace, keyPlacement } from "./credentials";
import { diagnoseApi } from "./diagnose";
import { effectOfOperation } from "./effect";
import { isOutOfBounds } from "./guards";
import { FORM_TYPE, JSON_TYPE, MULTIPART_TYPE } from "./media-types";
import { type Placement, type Route, routedOffer, variablesIn } from "./route";
import type { HttpSettings } from "./settings";
import { asList, asObject } from "./subschemas";

const BODY_TYPES = { json: JSON_TYPE, form: FORM_TYPE, multipart: MULTIPART_TYPE };

/** The fixed start of a URL may hold a secret, as a webhook's does, so it stays out of what agents are shown. */
interface Address {
  url: string;
  path: string;
  placements: Map<string, Placement>;
}

export async function connectHttp(settings: HttpSettings, host: ConnectionHost): Promise<Connection> {
  const address = splitUrl(settings.url);
  const offer = defineTool(settings, address);
  function connectAs(host: ConnectionHost): Connection {
    const api = new Api({ ...settings, url: address.url }, host);
    return {
      list: async () => [offer],
      call: (call) => api.call(call),
      preview: async (call) => api.preview(call),
      diagnose: () => diagnoseApi(api, settings, [address.url]),
      sibling: connectAs,
      close: () => api.close(),
    };
  }
  return connectAs(host);
}

function splitUrl(template: string): Address {
  const [location = "", query = ""] = template.replace(/#.*/s, "").split(/\?(.*)/s);
  const start = location.includes("{") ? location.lastIndexOf("/", location.indexOf("{")) : location.length;
  const path = location.slice(start);
  const placements = new Map<string, Placement>(
    variablesIn(path).map((name) => [name, { in: "path", name }]),
  );

  const fixed: string[] = [];
  for (const pair of query.split("&").filter(Boolean)) {
    const [, name, argument] = /^([^={}]+)=\{([^{}]+)\}$/.exec(pair) ?? [];
    if (name && argument && !placements.has(argument)) placements.set(argument, { in: "query", name });
    else if (variablesIn(pair).length === 0) fixed.push(pair);
    else
      throw mistake(
        "In the query of url, an argument must be a whole value, as in q={text}, and be used once.",
      );
  }
  return {
    url: location.slice(0, start) + (fixed.length > 0 ? `?${fixed.join("&")}` : ""),
    path,
    placements,
  };
}

function defineTool(settings: HttpSettings, address: Address): Offer {
  const { method = "GET", name = "call", body = "json", url } = settings;
  const schema = settings.schema ?? {};
  const properties = { ...asObject(schema.properties) };
  const required = new Set(asList(schema.required));
  const usualPlace = method.startsWith("P") ? "field" : "query";
  const chosenPlaces = new Map(Object.entries(settings.in ?? {}));

  const placements = new Map(address.placements);
  for (const [argument, placement] of placements) {
    properties[argument] ??= { type: "string" };
    if (placement.in === "path") required.add(argument);
  }
  for (const argument of new Set([...Object.keys(properties), ...declaredKeys(schema)])) {
    if (placements.has(argument)) continue;
    const chosen = chosenPlaces.get(argument) ?? usualPlace;
    const place = chosen === "body" ? "field" : chosen;
    const { format, description } = asObject(properties[argument]);
    const isFile = place === "field" && body === "multipart" && format === "binary";
    if (isFile) properties[argument] = { ...FILE_SCHEMA, ...(description && { description }) };
    placements.set(argument, { in: place, name: argument, file: isFile || undefined });
  }
  checkPlacements(settings, address, placements);

  const key = keyPlacement(settings.auth);
  const hasBody =
    usualPlace === "field" || [...placements.values()].some((placement) => placement.in === "field");
  const isOpen = Boolean(
    schema.additionalProperties ?? schema.patternProperties ?? (settings.schema && !schema.properties),
  );
  const route: Route = {
    method,
    path: address.path,
    arguments: Object.fromEntries(placements),
    otherArguments: isOpen ? usualPlace : undefined,
    body: hasBody ? { mediaType: BODY_TYPES[body], required: usualPlace === "field" } : undefined,
    credential: key && [key],
  };
  const inputSchema: JsonObject = { ...schema, type: "object", properties, required: [...required] };
  inputSchema.additionalProperties ??= isOpen && !schema.patternProperties;

  const effect = effectOfOperation({ method, name: settings.name, path: url.replace(/^\w+:\/\/[^/?]*/, "") });
  const description = settings.description ?? `Sends a ${method} request to a fixed address.`;
  return routedOffer({ name, description, effect, inputSchema, route });
}

function checkPlacements(settings: HttpSettings, { url }: Address, placements: Map<string, Placement>): void {
  const unknown = Object.keys(settings.in ?? {}).find((argument) => !placements.has(argument));
  if (unknown) throw mistake(`The setting in names ${unknown}, which the schema does not declare.`);

  const taken = [...fixedPlacements({ ...settings, url }), keyPlacement(settings.auth) ?? []].flat();
  for (const [argument, placement] of placements) {
    if (isOutOfBounds(placement) || taken.some((other) => isSamePlace(other, placement))) {
      throw mistake(
        `The argument ${argument} cannot go in the ${placement.in}: agents may not set that name.`,
      );
    }
  }
}

function mistake(message: string): SourceError {
  return new SourceError("SOURCE_UNAVAILABLE", message);
}
