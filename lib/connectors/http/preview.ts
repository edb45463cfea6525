import { isUtf8 } from "node:buffer";
import { CredentialMask, HIDDEN } from "@/lib/masking/credential-mask";
import { type HttpPreview, notEnforced } from "../preview";
import { counted, shortened } from "../wording";
import type { AccessSettings } from "./access-settings";
import { MULTIPART_TYPE } from "./media-types";
import type { Route } from "./route";
import type { HttpRequest } from "./transport";

/** Only an `http` source has a description. Those in an OpenAPI document are not the admin's words. */
type DescribedSettings = AccessSettings & { description?: string };

const BODY_LENGTH = 64_000;
const PURPOSE_LENGTH = 100;
/** Any other header that the settings fix may be a credential under a name of the API's own. */
const PUBLIC_HEADER = /^(accept(-\w+)?|content-type|user-agent|.*-version)$/;
/** A part of the configured URL that is no word, such as the secret of a webhook. */
const OPAQUE_PART = /^(?=.*[\dA-Z]).{16,}$/;

/** Shows a request that was built with `HIDDEN` for its key or token. */
export function previewRequest(request: HttpRequest, route: Route, settings: DescribedSettings): HttpPreview {
  const { origin, method, path, headers, body } = request;
  const fixed = Object.keys(settings.headers ?? {}).map((name) => name.toLowerCase());
  const isSecret = (name: string) =>
    (name === "authorization" || fixed.includes(name)) && !PUBLIC_HEADER.test(name);
  const shown = Object.entries(headers).map(([name, value]): [string, string] => {
    if (name === "cookie" && fixed.includes(name)) return [name, hideFixedCookies(value, settings)];
    return [name, isSecret(name) ? HIDDEN : value];
  });

  const bytes = body === undefined ? undefined : Buffer.from(body);
  const text = bytes?.toString() ?? "";
  const notes = [
    text.length > BODY_LENGTH &&
      `Only the start of the body is shown, which has ${counted(bytes?.length ?? 0, "byte")}.`,
    bytes && !isUtf8(bytes) && "The body holds bytes that are not text, each shown as \uFFFD.",
    headers["content-type"]?.startsWith(MULTIPART_TYPE) &&
      "The boundary between the parts is chosen anew on sending.",
  ];
  return {
    kind: "http",
    sentence: sentenceOf(request, route, settings),
    enforcement: notEnforced("The request is sent as shown, but only the API decides what it does."),
    method,
    url: origin + opaquePartsOf(settings).hideIn(path.replaceAll(encodeURIComponent(HIDDEN), HIDDEN)),
    headers: shown,
    ...(bytes && { body: text }),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** What an admin says of one fixed endpoint tells an approver more than its host does. */
function sentenceOf({ method, origin }: HttpRequest, { path }: Route, settings: DescribedSettings): string {
  const operation = path ? `${method} ${path}` : method;
  const [purpose] = settings.description?.trim().split(/\.(?:\s|$)|[\r\n]/, 1) ?? [];
  return purpose && purpose.length <= PURPOSE_LENGTH
    ? `${purpose} (HTTP ${operation})`
    : `Sends ${operation} to ${new URL(origin).host}`;
}

/** Cut only after the credentials are hidden, or a part of one could stay. */
export function withBoundedBody(preview: HttpPreview): HttpPreview {
  return preview.body ? { ...preview, body: shortened(preview.body, BODY_LENGTH) } : preview;
}

/** The configured cookies come first, and those of the arguments follow. */
function hideFixedCookies(value: string, { headers = {} }: AccessSettings): string {
  const [, fixed = ""] = Object.entries(headers).findLast(([name]) => name.toLowerCase() === "cookie") ?? [];
  return HIDDEN + value.slice(fixed.trim().length);
}

function opaquePartsOf({ url }: AccessSettings): CredentialMask {
  const { pathname = "", search = "" } = url ? new URL(url) : {};
  const values = search.split("&").map((pair) => pair.replace(/^[^=]*=/, ""));
  return new CredentialMask([...pathname.split("/"), ...values].filter((part) => OPAQUE_PART.test(part)));
}
