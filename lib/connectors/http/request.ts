import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import type { AccessSettings } from "./access-settings";
import { type Body, type Part, partsOf, readFile, writeMultipart } from "./body";
import { foldName, isUnsendable, overridesMethod, UnsendableError } from "./guards";
import { essenceOf, FORM_TYPE, isJsonType, JSON_TYPE, MULTIPART_TYPE } from "./media-types";
import { PathTemplate } from "./path";
import type { Placement, Route } from "./route";
import { joinPairs, type Pair, percentEncode, textOf, verbatim, writeInline, writePairs } from "./styles";
import { type HttpRequest, requestTo } from "./transport";

/** The values of one call, each written for its place. */
interface Draft {
  path: Map<string, string>;
  query: Pair[];
  headers: Record<string, string>;
  cookies: string[];
  members: JsonObject;
  form: Pair[];
  parts: Part[];
  hasFields: boolean;
  body?: Body;
}

/** One operation, prepared once. It builds requests, and sends nothing. */
export class Endpoint {
  readonly route: Route;
  readonly path: PathTemplate;
  readonly #base: HttpRequest;
  readonly #basePath: string;
  readonly #fixedQuery: string[];
  readonly #placements: Map<string, Placement>;
  readonly #bodyType: string;
  readonly #allowSlashes: boolean;
  /** The names in the query and the form that belong to something, so that no object's key may take them. */
  readonly #takenNames: Set<string>;

  constructor(route: Route, { url = route.server ?? "", headers, allowSlashes = false }: AccessSettings) {
    const [path = "", query = ""] = route.path.split(/\?(.*)/s);
    const { pathname, search } = new URL(url);
    this.route = route;
    this.path = new PathTemplate(path);
    this.#base = requestTo(url, { accept: route.accept ?? `${JSON_TYPE}, */*;q=0.8`, ...headers });
    this.#basePath = path ? pathname.replace(/\/+$/, "") : pathname;
    this.#fixedQuery = [search.slice(1), query.replace(/[^\x21-\x7e]+/g, encodeURI)].filter(Boolean);
    this.#placements = new Map(Object.entries(route.arguments));
    this.#bodyType = essenceOf(route.body?.mediaType ?? "");
    this.#allowSlashes = allowSlashes;

    const declared = [...this.#placements.values(), ...(route.credential ?? [])].filter(
      (placement) => placement.in === "query" || placement.in === "field",
    );
    const fixedNames = new URLSearchParams(this.#fixedQuery.join("&")).keys();
    this.#takenNames = new Set(
      [...declared.map(({ name }) => name), ...fixedNames, "access_token"].map(foldName),
    );
  }

  /** Throws an `UnsendableError`. `rivals` are the paths of other operations, which arguments must not spell. */
  build(args: JsonObject, credential?: string, rivals: PathTemplate[] = []): HttpRequest {
    const draft = this.#draft(args);
    if (credential !== undefined) {
      for (const placement of this.route.credential ?? [])
        this.#placeCredential(draft, placement, credential);
    }
    const path = this.path.fill(draft.path, this.#allowSlashes);
    if (rivals.some((rival) => rival.matches(path))) {
      throw new UnsendableError("The path arguments spell the path of another operation");
    }

    const body = this.#finishBody(draft);
    const headers = { ...draft.headers, ...this.#base.headers };
    if (body) headers["content-type"] = body.mediaType;
    if (draft.cookies.length > 0) headers.cookie = [headers.cookie ?? [], draft.cookies].flat().join("; ");
    const query = [...this.#fixedQuery, joinPairs(draft.query)].filter(Boolean).join("&");
    const target = `${this.#basePath}${path}${query && "?"}${query}`;
    return {
      origin: this.#base.origin,
      method: this.route.method,
      path: target,
      headers,
      body: body?.content,
    };
  }

  #draft(args: JsonObject): Draft {
    const draft: Draft = {
      path: new Map(),
      query: [],
      headers: {},
      cookies: [],
      members: {},
      form: [],
      parts: [],
      hasFields: false,
    };
    for (const [name, value] of Object.entries(args)) {
      const placement = this.#placements.get(name);
      try {
        this.#place(draft, placement ?? this.#placeOfOther(name), value);
      } catch (error) {
        if (isUnsendable(error)) error.message = `${placement ? name : "An argument"} ${error.message}`;
        throw error;
      }
    }
    return draft;
  }

  #placeOfOther(name: string): Placement {
    const place = this.route.otherArguments;
    if (!place) throw new UnsendableError("has no place in the request");
    this.#checkFree(name);
    return { in: place, name };
  }

  #place(draft: Draft, placement: Placement, value: Json): void {
    const { in: place, name } = placement;
    if (place === "body") this.#placeBody(draft, placement, value);
    else if (place === "field") this.#placeField(draft, placement, value);
    else if (value === null) return;
    else if (place === "path") draft.path.set(name, writeInline(placement, value, percentEncode));
    else if (place === "query") this.#append(draft.query, placement, writePairs(placement, value));
    else if (place === "header") draft.headers[name.toLowerCase()] = headerValue(placement, value);
    else {
      // Exploded, an object's keys would become cookies of their own.
      const pairs = writePairs(isJsonObject(value) ? { ...placement, explode: false } : placement, value);
      for (const [, text] of pairs) draft.cookies.push(`${name}=${text}`);
    }
  }

  /** A server compares a key in a cookie as it stands, so only what would end the cookie is encoded. */
  #placeCredential(draft: Draft, placement: Placement, credential: string): void {
    if (placement.in !== "cookie") this.#place(draft, placement, credential);
    else draft.cookies.unshift(`${placement.name}=${credential.replace(/[ ;]/g, encodeURIComponent)}`);
  }

  #placeBody(draft: Draft, { file }: Placement, value: Json): void {
    const mediaType = this.route.body?.mediaType ?? JSON_TYPE;
    if (file) {
      const given = readFile(value, mediaType);
      draft.body = mediaType.includes("*") ? given : { ...given, mediaType };
    } else if (this.#bodyType === FORM_TYPE || this.#bodyType === MULTIPART_TYPE) {
      if (!isJsonObject(value)) throw new UnsendableError("must be an object");
      for (const [name, member] of Object.entries(value)) {
        this.#checkFree(name);
        this.#placeField(draft, { in: "field", name }, member);
      }
    } else {
      draft.body = { mediaType, content: textOf(value, mediaType) };
    }
  }

  #placeField(draft: Draft, placement: Placement, value: Json): void {
    draft.hasFields = true;
    if (this.#bodyType === MULTIPART_TYPE) {
      for (const part of partsOf(placement, value)) {
        this.#checkBelongs(part.name, placement);
        draft.parts.push(part);
      }
    } else if (this.#bodyType === FORM_TYPE) {
      // In a form, an object for which the document names no style is JSON.
      const isDocument = isJsonObject(value) && !placement.style;
      const pairs = writePairs(isDocument ? { mediaType: JSON_TYPE, ...placement } : placement, value);
      this.#append(draft.form, placement, pairs);
    } else {
      setMember(draft.members, placement.name, value);
    }
  }

  #append(list: Pair[], placement: Placement, pairs: Pair[]): void {
    for (const pair of pairs) {
      this.#checkBelongs(pair[0], placement);
      list.push(pair);
    }
  }

  #checkBelongs(written: string, { name, style }: Placement): void {
    if (written !== name && style !== "deepObject") this.#checkFree(written);
  }

  #checkFree(name: string): void {
    percentEncode(name);
    if (this.#takenNames.has(foldName(name)) || overridesMethod(name)) {
      throw new UnsendableError("uses a name that belongs to another parameter");
    }
  }

  #finishBody({ body, hasFields, members, form, parts }: Draft): Body | undefined {
    const declared = this.route.body;
    if (body || !declared || !(hasFields || declared.required)) return body;
    if (this.#bodyType === MULTIPART_TYPE) return writeMultipart(parts);
    const { mediaType } = declared;
    return { mediaType, content: isJsonType(mediaType) ? stringifyJson(members) : joinPairs(form) };
  }
}

function headerValue(placement: Placement, value: Json): string {
  let text = writeInline(placement, value, verbatim);
  if (isJsonType(placement.mediaType ?? "")) {
    text = text.replace(/[^\x20-\x7e]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  }
  if (/[^\t\x20-\x7e]/.test(text))
    throw new UnsendableError("goes in a header, so it must be one line of ASCII text");
  return text;
}
