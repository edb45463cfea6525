import { type Connection, type ConnectionHost, type Offer, SourceError } from "../connector";
import { Api } from "../http/api";
import { diagnoseApi } from "../http/diagnose";
import { PathTemplate } from "../http/path";
import type { Endpoint } from "../http/request";
import type { ApiDocument } from "./document";
import { unusableDocument } from "./faults";
import { Importer } from "./import";
import { DocumentLoader } from "./loader";
import { type Operation, operationsOf, serverOf } from "./operations";
import { securitySchemesOf } from "./security";
import type { OpenapiSettings } from "./settings";

/** What one version of the document gave. */
interface Edition {
  document: ApiDocument;
  chosen: Operation[];
  offers: Offer[];
  rivalsOf(endpoint: Endpoint): PathTemplate[];
}

export async function connectOpenapi(settings: OpenapiSettings, host: ConnectionHost): Promise<Connection> {
  const api = new Api(settings, host);
  const loader = new DocumentLoader(settings, api);
  let latest: Edition | undefined;

  async function editionOf(document: ApiDocument): Promise<Edition> {
    if (latest?.document === document) return latest;
    const all = operationsOf(document);
    const chosen = choose(all, settings, host);
    const offers = await new Importer(document, all, settings).offers(chosen);
    latest = { document, chosen, offers, rivalsOf: rivalFinder(all) };
    return latest;
  }

  return {
    list: async () => (await editionOf(await loader.loadOrKeep())).offers,
    call: (call) => api.call(call, latest?.rivalsOf),
    preview: async (call) => api.preview(call, latest?.rivalsOf),
    async diagnose() {
      const edition = await editionOf(await loader.load());
      const servers = edition.chosen.map(
        (operation) => settings.url ?? serverOf(edition.document, operation),
      );
      return [...(await diagnoseApi(api, settings, servers)), ...warningsAbout(edition, settings)];
    },
    sibling(otherHost) {
      const other = new Api(settings, otherHost);
      return {
        list: async () => latest?.offers ?? [],
        call: (call) => other.call(call, latest?.rivalsOf),
        close: () => other.close(),
      };
    },
    close: () => api.close(),
  };
}

function choose(all: Operation[], { operations }: OpenapiSettings, host: ConnectionHost): Operation[] {
  if (all.length === 0) throw unusableDocument("it has no operations");
  const wanted = new Set(operations);
  const chosen = operations ? all.filter(({ name }) => wanted.has(name)) : all;
  if (chosen.length === 0)
    throw new SourceError("SOURCE_UNAVAILABLE", "The document has none of the names in operations.");

  const { toolsPerSource } = host.limits();
  if (chosen.length <= toolsPerSource) return chosen;
  throw unusableDocument(
    `it has more operations than the toolsPerSource limit of ${toolsPerSource}. Pick some with operations`,
  );
}

/** A grant of `GET /users/{name}` must not reach `GET /users/logout`, whether or not that one is offered. */
function rivalFinder(operations: Operation[]): Edition["rivalsOf"] {
  const paths = operations.map(({ method, path }) => ({
    method,
    template: new PathTemplate(path.replace(/[?#].*/s, "")),
  }));
  const known = new WeakMap<Endpoint, PathTemplate[]>();
  return (endpoint) => {
    const rivals =
      known.get(endpoint) ??
      paths
        .filter(
          ({ method, template }) => method === endpoint.route.method && template.outranks(endpoint.path),
        )
        .map(({ template }) => template);
    known.set(endpoint, rivals);
    return rivals;
  };
}

function warningsAbout({ document, chosen, offers }: Edition, settings: OpenapiSettings): string[] {
  const { url, auth, headers = {}, operations = [] } = settings;
  const warnings = offers.flatMap(({ name, withheld }) =>
    withheld ? `${name} is withheld. ${withheld}` : [],
  );

  const found = new Set(chosen.map(({ name }) => name));
  const missing = operations.filter((name) => !found.has(name));
  if (missing.length > 0) warnings.push(`The document has no operation named ${missing.join(", ")}.`);

  const schemes = new Set(securitySchemesOf(document).map(({ type }) => type));
  if (schemes.size > 0 && !auth && Object.keys(headers).length === 0) {
    warnings.push(`The document asks for credentials (${[...schemes].join(", ")}), and auth is not set.`);
  }

  const basePath = serverOf(document).replace(/^https?:\/\/[^/]*/, "");
  if (url && new URL(url).pathname === "/" && basePath.length > 1) {
    warnings.push(
      `The document's base path is ${basePath}, and url has none. Add it to url if the API expects it.`,
    );
  }
  return warnings;
}
