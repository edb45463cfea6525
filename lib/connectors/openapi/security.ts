import { wordsOf } from "@/lib/core/words/vocabulary";
import { SourceError } from "../connector";
import { keyPlacement } from "../http/credentials";
import { foldName } from "../http/guards";
import type { Placement } from "../http/route";
import { asList, asObject, asText } from "../http/subschemas";
import type { ApiDocument } from "./document";
import type { Operation } from "./operations";
import type { OpenapiSettings } from "./settings";

/** A way to sign in that a document declares, in the words of the `auth` setting. */
export interface SecurityScheme {
  id: string;
  type: "apiKey" | "bearer" | "basic" | "oauth" | "oauthCode" | "unsupported";
  in?: "header" | "query" | "cookie";
  name?: string;
  authorizationUrl?: string;
  tokenUrl?: string;
  scopes?: string[];
}

export function securitySchemesOf(document: ApiDocument): SecurityScheme[] {
  const { securityDefinitions, components } = document.root;
  return Object.entries(asObject(securityDefinitions ?? asObject(components).securitySchemes)).map(
    ([id, written]) => {
      const scheme = document.followIfLocal(written);
      const { type, in: place, name } = scheme;
      if (type === "apiKey" && (place === "header" || place === "query" || place === "cookie")) {
        return { id, type, in: place, name: asText(name) };
      }
      const { tokenUrl, scopes } =
        scheme.flow === "application" ? scheme : asObject(asObject(scheme.flows).clientCredentials);
      if (tokenUrl)
        return { id, type: "oauth", tokenUrl: asText(tokenUrl), scopes: Object.keys(asObject(scopes)) };

      const code = scheme.flow === "accessCode" ? scheme : asObject(asObject(scheme.flows).authorizationCode);
      if (code.tokenUrl)
        return {
          id,
          type: "oauthCode",
          authorizationUrl: asText(code.authorizationUrl),
          tokenUrl: asText(code.tokenUrl),
        };

      const word = asText(type === "http" ? scheme.scheme : type).toLowerCase();
      // The other OAuth flows end in a token that can be given as it is.
      if (["bearer", "oauth2", "openidconnect"].includes(word)) return { id, type: "bearer" };
      return { id, type: word === "basic" ? "basic" : "unsupported" };
    },
  );
}

const CREDENTIAL_WORDS = /^((access|api|auth|oauth|bearer) ?)?token$|^(api|access|auth) ?key$/;
/** Fewer operations than this cannot show a habit. */
const FEWEST_FOR_HABIT = 5;

/** Knows which of a document's parameters carry the credential. */
export class Security {
  readonly #document: ApiDocument;
  readonly #auth: OpenapiSettings["auth"];
  readonly #keySchemes: (Placement & { id: string })[];
  readonly #carriers: Set<string>;

  constructor(
    document: ApiDocument,
    operations: Operation[],
    { auth, credentialParameters }: OpenapiSettings,
  ) {
    this.#document = document;
    this.#auth = auth;
    this.#keySchemes = securitySchemesOf(document).flatMap(({ id, in: place, name }) =>
      place && name ? { id, in: place, name } : [],
    );
    const hasToken = auth !== undefined && auth.type !== "basic";
    this.#carriers = new Set(
      hasToken ? (credentialParameters ?? habitualCredentials(document, operations)).map(foldName) : [],
    );
  }

  /** The places of the document's API keys, which are never an agent's to fill. */
  get keyPlaces(): Placement[] {
    return this.#keySchemes;
  }

  carries({ in: place, name }: Placement): boolean {
    return place !== "path" && place !== "body" && this.#carriers.has(foldName(name));
  }

  /** Where an operation takes the configured API key. The settings prevail, then its own schemes, then any. */
  keyFor({ fields }: Operation): Placement | undefined {
    const auth = this.#auth;
    if (auth?.type !== "apiKey") return undefined;
    if (auth.in && auth.name) return keyPlacement(auth);

    const wanted = asList(fields.security ?? this.#document.root.security).flatMap((choice) =>
      Object.keys(asObject(choice)),
    );
    const fitting = this.#keySchemes.filter(
      (scheme) =>
        scheme.in === (auth.in ?? scheme.in) && foldName(scheme.name) === foldName(auth.name ?? scheme.name),
    );
    const scheme = fitting.find(({ id }) => wanted.includes(id)) ?? fitting[0];
    const placement = scheme ? { in: scheme.in, name: scheme.name } : keyPlacement(auth);
    if (placement) return placement;
    throw new SourceError(
      "SOURCE_UNAVAILABLE",
      "The document does not say where the API key goes. Set auth.name and auth.in.",
    );
  }
}

/** A `token` that one operation takes is its subject. One that most take is how the API signs in. */
function habitualCredentials(document: ApiDocument, operations: Operation[]): string[] {
  const uses = new Map<string, number>();
  for (const { fields, shared } of operations) {
    const parameters = [...asList(shared.parameters), ...asList(fields.parameters)].map((parameter) =>
      document.followIfLocal(parameter),
    );
    const names = parameters.filter((parameter) => parameter.in !== "path").map(({ name }) => asText(name));
    for (const name of new Set(names)) uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const isHabit = (count: number) => count >= FEWEST_FOR_HABIT && count > operations.length / 2;
  return [...uses]
    .filter(([name, count]) => isHabit(count) && CREDENTIAL_WORDS.test(wordsOf(name).join(" ")))
    .map(([name]) => name);
}
