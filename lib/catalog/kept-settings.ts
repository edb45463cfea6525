import { z } from "zod";
import { type SourceSettings, sourceSettingsSchema } from "@/lib/connectors/kinds";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject } from "@/lib/json/value";
import { CREDENTIAL_NAME } from "./import/placeholders";

/** Fields that say how to reach a source or read its document, and are sent to no source. */
const HARMLESS = ["cwd", "transport", "spec", "document"];

/**
 * Completes an edit in which null stands for a stored value, which the browser never had. Stored values go to
 * another host or program only if `resend` says so.
 */
export function withKeptValues(stored: SourceSettings, edit: unknown, resend: boolean): SourceSettings {
  let keepsCredential = false;

  function complete(given: unknown, kept: unknown, key = ""): unknown {
    if (given === null) {
      keepsCredential ||= kept !== undefined && !HARMLESS.includes(key);
      return kept;
    }
    // A null in a JSON Schema is the schema's own.
    if (!isJsonObject(given) || key === "schema") return given;
    const before = new Map(Object.entries(isJsonObject(kept) ? kept : {}));
    const members = Object.entries(given).map(([name, value]) => [
      name,
      complete(value, before.get(name), key ? `${key}.${name}` : name),
    ]);
    return Object.fromEntries(members.filter(([, value]) => value !== undefined));
  }

  const { settings } = parseInput(z.object({ settings: sourceSettingsSchema }), {
    settings: complete(edit, stored),
  });
  if (keepsCredential && !resend && destinationOf(settings) !== destinationOf(stored)) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "This may send stored values to a different host or program. Enter them anew, or allow sending them on.",
    );
  }
  return settings;
}

/** All that decides who receives a source's credentials. Of a kind that is not told apart here, every setting does. */
function destinationOf(settings: SourceSettings): string {
  if (settings.kind === "postgres" || settings.kind === "mysql") return settings.url;
  if (settings.kind === "http" || settings.kind === "openapi") return destinationOfApi(settings);
  if (settings.kind !== "mcp") return canonicalJson(settings);

  const { url, command = [], cwd = "", env = {} } = settings;
  // Arguments choose the program (`npx NAME`), and variables its host (`API_URL`) or its code (`NODE_OPTIONS`).
  const steering = Object.entries(env).filter(([name]) => !CREDENTIAL_NAME.test(name));
  return canonicalJson(
    url ? [new URL(url).origin, tokenServerOf(settings.auth)] : [command, cwd, Object.fromEntries(steering)],
  );
}

function destinationOfApi(settings: Extract<SourceSettings, { kind: "http" | "openapi" }>): string {
  const { url, auth } = settings;
  // Without a URL, the document says where calls go.
  const document = settings.kind === "openapi" && (settings.spec ?? settings.document);
  const server = url ? new URL(url).origin : { document };
  return canonicalJson([server, tokenServerOf(auth)]);
}

function tokenServerOf(auth: { type: string; tokenUrl?: string; issuer?: string } | undefined): string {
  return auth?.tokenUrl ? new URL(auth.tokenUrl).origin : (auth?.issuer ?? "");
}
