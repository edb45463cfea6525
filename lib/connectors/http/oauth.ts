import { MINUTE, SECOND } from "@/lib/core/clock";
import { parseJson } from "@/lib/json/parse";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { type ConnectionHost, faultOf, SourceError } from "../connector";
import type { AuthSettings } from "./access-settings";
import { FORM_TYPE, JSON_TYPE } from "./media-types";
import { basicCredentials, type HttpResponse, requestTo, type Transport } from "./transport";

type OAuthSettings = AuthSettings & { type: "oauth" };

const MAX_ANSWER_BYTES = 256 * 1024;
/** For a token that comes without a lifetime. */
const ASSUMED_LIFETIME = 10 * MINUTE;
const RENEW_AHEAD = 30 * SECOND;

/** RFC 6749's own codes. Anything else that the server says might quote the secret. */
const ERROR_CODE = /^(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type)$/;

export function clientCredentials({ clientId, clientSecret }: OAuthSettings): string {
  const formEncode = (text: string) => new URLSearchParams({ "": text }).toString().slice(1);
  return basicCredentials(formEncode(clientId), formEncode(clientSecret));
}

/** Access tokens by the client credentials grant. Callers that need a new one at the same time share one request. */
export class AccessTokens {
  readonly #settings: OAuthSettings;
  readonly #transport: Transport;
  readonly #host: ConnectionHost;
  #clientAuth: OAuthSettings["clientAuth"];
  #token: { value: string; renewAt: number } | undefined;
  #renewal: Promise<string> | undefined;

  constructor(settings: OAuthSettings, transport: Transport, host: ConnectionHost) {
    this.#settings = settings;
    this.#transport = transport;
    this.#host = host;
    this.#clientAuth = settings.clientAuth;
  }

  /** Rejects with a `SourceError`. */
  async current(): Promise<string> {
    return this.#token && this.#host.clock.now() < this.#token.renewAt ? this.#token.value : this.renew();
  }

  renew(): Promise<string> {
    this.#renewal ??= this.#obtain().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  /** A late refusal of an old token leaves its successor alone. */
  discard(refused: string | undefined): void {
    if (this.#token?.value === refused) this.#token = undefined;
  }

  async #obtain(): Promise<string> {
    const askedAt = this.#host.clock.now();
    let response = await this.#ask(this.#clientAuth ?? "basic");
    if (!this.#clientAuth && (response.status === 400 || response.status === 401)) {
      response = await this.#ask("body");
      if (response.status === 200) this.#clientAuth = "body";
    }

    const { access_token: value, expires_in: seconds, error } = fieldsOf(response);
    if (response.status >= 300) {
      const code = ERROR_CODE.test(String(error)) ? `, ${error}` : "";
      const verdict = response.status < 500 ? "refused the client's credentials" : "failed";
      throw new SourceError(
        "SOURCE_UNAVAILABLE",
        `The OAuth token endpoint ${verdict} (HTTP ${response.status}${code}).`,
      );
    }
    if (typeof value !== "string" || !/^[\x21-\x7e]+$/.test(value)) {
      throw new SourceError(
        "SOURCE_MISBEHAVED",
        "The OAuth token endpoint answered without a usable access_token.",
      );
    }

    const lifetime = Number(seconds) > 0 ? Number(seconds) * SECOND : ASSUMED_LIFETIME;
    this.#host.onCredential(value);
    this.#token = { value, renewAt: askedAt + lifetime - Math.min(RENEW_AHEAD, lifetime / 2) };
    return value;
  }

  async #ask(clientAuth: "basic" | "body"): Promise<HttpResponse> {
    const { tokenUrl, clientId, clientSecret, scopes = [], audience } = this.#settings;
    const request = requestTo(tokenUrl, { accept: JSON_TYPE, "content-type": FORM_TYPE });
    const form = new URLSearchParams({ grant_type: "client_credentials" });
    if (scopes.length > 0) form.set("scope", scopes.join(" "));
    if (audience) form.set("audience", audience);
    if (clientAuth === "basic") {
      request.headers.authorization = `Basic ${clientCredentials(this.#settings)}`;
    } else {
      form.set("client_id", clientId);
      form.set("client_secret", clientSecret);
    }

    try {
      return await this.#transport.fetch(
        { ...request, method: "POST", body: form.toString() },
        { maxBytes: MAX_ANSWER_BYTES },
      );
    } catch (error) {
      throw new SourceError(
        "SOURCE_UNAVAILABLE",
        `No OAuth token could be obtained. ${faultOf(error).message}`,
      );
    }
  }
}

function fieldsOf({ body }: HttpResponse): JsonObject {
  try {
    const value = parseJson(new TextDecoder().decode(body));
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}
