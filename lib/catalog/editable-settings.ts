import type { AuthSettings } from "@/lib/connectors/http/access-settings";
import type { CodeSettings } from "@/lib/connectors/oauth/settings";
import { isWebAddress } from "@/lib/connectors/openapi/settings";
import type { SourceSettings } from "@/lib/connectors/settings";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { openSettings } from "./source-settings";

type Shown = Record<string, unknown>;

/**
 * The settings that a form starts from. Each is named here, so a new one stays hidden until someone adds it.
 * No URL but an issuer is among them, since any part of one can be a secret. Null marks a value that is stored and not shown.
 */
export async function editableSettings(context: Context, actor: Actor, id: string): Promise<Shown> {
  authorize(actor, "manage the catalog");
  const source = await context.db.source.findUnique({ where: { id } });
  if (!source) throw notFound("source");
  return shownOf(openSettings(context.keys, source));
}

function shownOf(settings: SourceSettings): Shown {
  switch (settings.kind) {
    case "mcp":
      return settings.auth ? { auth: shownAuth(settings.auth) } : {};
    case "files":
      return only(settings, "root", "readOnly");
    case "postgres":
    case "mysql":
      return only(settings, "readOnly", "maxRows", "timeoutSeconds", "maxConnections", "queries");
    case "http":
      return {
        ...only(settings, "method", "name", "description", "schema", "in", "body", "allowSlashes"),
        auth: settings.auth && shownAuth(settings.auth),
      };
    case "openapi": {
      const { spec, document, url, auth } = settings;
      return {
        ...only(settings, "operations", "credentialParameters", "allowSlashes"),
        spec: spec && (isWebAddress(spec) ? null : spec),
        document: document && null,
        url: url && null,
        auth: auth && shownAuth(auth),
      };
    }
    default:
      return {};
  }
}

/** Some APIs take their key as the user name, so that is hidden too. */
function shownAuth(auth: AuthSettings | CodeSettings): Shown {
  if (auth.type === "apiKey") return only(auth, "type", "in", "name");
  if (auth.type === "oauth") return only(auth, "type", "clientId", "scopes", "audience", "clientAuth");
  if (auth.type === "oauthCode")
    return only(auth, "type", "accounts", "issuer", "clientId", "scopes", "audience", "clientAuth");
  return only(auth, "type");
}

function only<Settings>(settings: Settings, ...keys: (keyof Settings)[]): Shown {
  return Object.fromEntries(keys.map((key) => [key, settings[key]]));
}
