import type { Effect } from "@/lib/db/generated/enums";
import type { ConnectionHost } from "../connector";
import { Api } from "../http/api";
import { asList, asObject, asText } from "../http/subschemas";
import { DocumentLoader } from "./loader";
import { operationsOf, serverOf } from "./operations";
import { type SecurityScheme, securitySchemesOf } from "./security";
import type { OpenapiSettings } from "./settings";

/** What a form needs to know of a document. All of it is the document's own word, for an admin to confirm. */
export interface DocumentOutline {
  title: string;
  /** Only a base path, or empty, if the document names no host. */
  server: string;
  securitySchemes: SecurityScheme[];
  operations: {
    name: string;
    method: string;
    path: string;
    summary: string;
    tags: string[];
    effect: Effect;
  }[];
}

/** Lists every operation, whatever `operations` picks. Rejects with a `SourceError`. */
export async function outlineDocument(
  settings: OpenapiSettings,
  host: Pick<ConnectionHost, "clock" | "limits">,
): Promise<DocumentOutline> {
  const ignore = () => {};
  const { clock, limits } = host;
  const api = new Api(settings, {
    clock,
    limits,
    onCredential: ignore,
    onOffersChanged: ignore,
    onEnded: ignore,
  });
  const document = await new DocumentLoader(settings, api).load().finally(() => api.close());

  return {
    title: asText(asObject(document.root.info).title),
    server: serverOf(document),
    securitySchemes: securitySchemesOf(document),
    operations: operationsOf(document).map(({ name, method, path, effect, fields }) => ({
      name,
      method,
      path,
      summary: asText(fields.summary) || (asText(fields.description).trim().split("\n", 1)[0] ?? ""),
      tags: asList(fields.tags).map(asText),
      effect,
    })),
  };
}
