import { setImmediate as yieldToCalls } from "node:timers/promises";
import { stringifyJson } from "@/lib/json/stringify";
import { type Offer, SourceError } from "../connector";
import { fixedPlacements, isSamePlace } from "../http/credentials";
import { isOutOfBounds, overridesMethod, staysInSegment } from "../http/guards";
import { isJsonType } from "../http/media-types";
import { isSafeMethod, type Placement, type Route, routedOffer, variablesIn } from "../http/route";
import { asText } from "../http/subschemas";
import { objectSchema, toolOffer } from "../tools";
import { argumentSchema, nameArguments } from "./arguments";
import { bodyInputs } from "./body-inputs";
import type { ApiDocument } from "./document";
import { OperationError, reasonOf, unusableDocument } from "./faults";
import { acceptOf, type Input, inputsOf } from "./inputs";
import { type Operation, serverOf } from "./operations";
import { type Needs, SchemaConverter } from "./schemas";
import { Security } from "./security";
import type { OpenapiSettings } from "./settings";

const MIB = 1024 * 1024;
/** Each tool carries its own copy of the schemas that it shares, so a small document can make large tools. */
const MAX_TOOL_LENGTH = 2 * MIB;
const MAX_TOTAL_LENGTH = 64 * MIB;

const IDEMPOTENCY_KEY: Placement = { in: "header", name: "Idempotency-Key" };

/** Makes tools of one document's operations. */
export class Importer {
  readonly #document: ApiDocument;
  readonly #settings: OpenapiSettings;
  readonly #converter: SchemaConverter;
  readonly #security: Security;
  #totalLength = 0;

  constructor(document: ApiDocument, all: Operation[], settings: OpenapiSettings) {
    this.#document = document;
    this.#settings = settings;
    this.#converter = new SchemaConverter(document);
    this.#security = new Security(document, all, settings);
  }

  /** An operation that cannot be served is offered as withheld. Rejects with a `SourceError`. */
  async offers(operations: Operation[]): Promise<Offer[]> {
    const offers: Offer[] = [];
    for (const operation of operations) {
      try {
        offers.push(this.#offer(operation));
      } catch (error) {
        const { name, effect } = operation;
        const placeholder = toolOffer({
          name,
          effect,
          description: describe(operation),
          inputSchema: objectSchema({}),
        });
        offers.push({ ...placeholder, withheld: reasonOf(error) });
      }
      if (this.#totalLength > MAX_TOTAL_LENGTH) {
        throw unusableDocument(
          `its tools would take more than ${MAX_TOTAL_LENGTH / MIB} MiB. Pick some with operations`,
        );
      }
      await yieldToCalls();
    }
    return offers;
  }

  #offer(operation: Operation): Offer {
    const { name, method, effect, withheld } = operation;
    if (withheld) throw new OperationError(withheld);
    const path = checkedPath(operation.path);
    const { parameters, body } = inputsOf(this.#document, operation);
    const { inputs: fromBody = [], others, choices = [] } = body ? bodyInputs(body, this.#converter) : {};

    const key = this.#security.keyFor(operation);
    const all = [...withPathVariables(parameters, path), ...fromBody];
    const isInJson = ({ placement }: Input) => placement.in === "field" && isJsonType(body?.mediaType ?? "");
    const isCarrier = (input: Input) => !isInJson(input) && this.#security.carries(input.placement);
    const taken = [
      ...fixedPlacements(this.#settings),
      ...Array.from(
        new URLSearchParams(path.split("?")[1]).keys(),
        (name): Placement => ({ in: "query", name }),
      ),
      ...this.#security.keyPlaces,
      ...(key ? [key] : []),
      ...(isSafeMethod(method) ? [] : [IDEMPOTENCY_KEY]),
    ];
    const isTaken = ({ placement }: Input) =>
      isOutOfBounds(placement) ||
      overridesMethod(placement.name) ||
      taken.some((other) => isSamePlace(other, placement));

    const named = nameArguments(all.filter((input) => !isTaken(input) && !isCarrier(input)));
    const carriers = all.filter((input) => input.required && isCarrier(input) && !isTaken(input));
    const credential = [...(key ? [key] : []), ...carriers.map(({ placement }) => placement)];
    const route: Route = {
      method,
      server: this.#settings.url ? undefined : this.#server(operation),
      path,
      arguments: Object.fromEntries([...named].map(([name, { placement }]) => [name, placement])),
      otherArguments: others ? "field" : undefined,
      body: body && { mediaType: body.mediaType, required: body.required },
      accept: acceptOf(this.#document, operation),
      credential: credential.length > 0 ? credential : undefined,
    };

    const needs: Needs = new Map();
    const inputSchema = argumentSchema(
      named,
      { others, choices, required: body?.required ?? false },
      { converter: this.#converter, needs },
    );
    const { $defs, length } = this.#converter.definitions(needs);
    this.#count(length + stringifyJson(inputSchema).length);
    if (needs.size > 0) inputSchema.$defs = $defs;
    return routedOffer({ name, description: describe(operation), effect, inputSchema, route });
  }

  #server(operation: Operation): string {
    const server = serverOf(this.#document, operation);
    if (URL.canParse(server)) return server;
    throw new SourceError(
      "SOURCE_UNAVAILABLE",
      "The document names no http or https host. Set url to the API's address, with its base path.",
    );
  }

  #count(length: number): void {
    this.#totalLength += length;
    if (length > MAX_TOOL_LENGTH)
      throw new OperationError(`Its schema is larger than ${MAX_TOOL_LENGTH / MIB} MiB.`);
  }
}

function describe({ fields, method, path }: Operation): string {
  const texts = new Set(
    [fields.summary, fields.description].map((text) => asText(text).trim()).filter(Boolean),
  );
  return (
    (fields.deprecated === true ? "Deprecated. " : "") + ([...texts].join("\n\n") || `${method} ${path}`)
  );
}

/** Some documents tell two operations apart by a fragment, which is never sent. */
function checkedPath(written: string): string {
  const path = written.replace(/#.*/s, "");
  const [location = "", query = ""] = path.split(/\?(.*)/s);
  const segments = encodeURI(location).split("/").filter(Boolean);
  if (!path.startsWith("/") || !segments.every((segment) => staysInSegment(segment, true))) {
    throw new OperationError("Its path does not start with a slash, or climbs out of the API's base path.");
  }
  if (variablesIn(query).length > 0) {
    throw new OperationError("Its path has a variable in its query. Declare that as a query parameter.");
  }
  return path;
}

/** The template decides which path parameters there are, whether or not the document declares just those. */
function withPathVariables(parameters: Input[], path: string): Input[] {
  const inPath = [...new Set(variablesIn(path))].map(
    (name): Input =>
      parameters.find(({ placement }) => placement.in === "path" && placement.name === name) ?? {
        placement: { in: "path", name },
        schema: { type: "string" },
        required: true,
      },
  );
  return [...inPath, ...parameters.filter(({ placement }) => placement.in !== "path")];
}
