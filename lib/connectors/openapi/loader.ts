import { readFile, stat } from "node:fs/promises";
import { faultOf, SourceError } from "../connector";
import { statusFault, systemCodeOf, toError } from "../faults";
import type { Api } from "../http/api";
import { type ApiDocument, documentTooLarge, MAX_DOCUMENT_BYTES, parseDocument } from "./document";
import { isWebAddress, type OpenapiSettings } from "./settings";

/** Reads a source's document again and again, and parses it only when it has changed. */
export class DocumentLoader {
  readonly #settings: OpenapiSettings;
  readonly #api: Api;
  #last: { document: ApiDocument; bytes: Buffer; etag?: string } | undefined;

  constructor(settings: OpenapiSettings, api: Api) {
    this.#settings = settings;
    this.#api = api;
  }

  /** Gives the same object while the document is the same. Rejects with a `SourceError`. */
  async load(): Promise<ApiDocument> {
    const { spec, document: uploaded = "" } = this.#settings;
    const address = spec && isWebAddress(spec) ? spec : undefined;
    const last = this.#last;
    if (last && spec === undefined) return last.document;

    const { bytes, etag } = address
      ? await this.#download(address)
      : { bytes: spec ? await readDocumentFile(spec) : Buffer.from(uploaded), etag: undefined };
    const document = last?.bytes.equals(bytes) ? last.document : await parseDocument(bytes, address);
    this.#last = { document, bytes, etag };
    return document;
  }

  /** An API is not down because the site that publishes its document is. */
  async loadOrKeep(): Promise<ApiDocument> {
    try {
      return await this.load();
    } catch (error) {
      const isOutage = this.#last?.document.address && faultOf(error).code !== "SOURCE_MISBEHAVED";
      if (isOutage && this.#last) return this.#last.document;
      throw error;
    }
  }

  async #download(address: string): Promise<{ bytes: Buffer; etag?: string }> {
    const last = this.#last;
    try {
      const request = await this.#api.requestFor(address);
      request.headers["accept-encoding"] = "gzip, br";
      if (last?.etag) request.headers["if-none-match"] = last.etag;
      const options = { maxBytes: MAX_DOCUMENT_BYTES, follow: (target: URL) => target };
      const { status, headers, body } = await this.#api.transport.fetch(request, options);

      if (status === 304 && last) return last;
      if (status !== 200) throw toError(statusFault(status));
      return { bytes: body, etag: [headers.etag].flat()[0] };
    } catch (error) {
      const { code, message } = faultOf(error);
      throw code === "RESULT_TOO_LARGE"
        ? documentTooLarge()
        : new SourceError(code, `The OpenAPI document could not be fetched. ${message}`);
    }
  }
}

async function readDocumentFile(path: string): Promise<Buffer> {
  const unreadable = (cause: string) =>
    new SourceError("SOURCE_UNAVAILABLE", `The OpenAPI document ${cause}.`);
  const explain = (error: unknown): never => {
    const code = systemCodeOf(error);
    throw unreadable(code === "ENOENT" ? "does not exist at the path in spec" : `cannot be read (${code})`);
  };
  const stats = await stat(path).catch(explain);
  if (!stats.isFile()) throw unreadable("is not a regular file");
  if (stats.size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
  return readFile(path).catch(explain);
}
