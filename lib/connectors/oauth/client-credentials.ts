import { MINUTE } from "@/lib/core/clock";
import type { Transport } from "../http/transport";
import type { ClientCredentialsSettings } from "./settings";
import { refusalError, requestTokens } from "./token-endpoint";
import type { TokenHost, Tokens } from "./tokens";

/** For a token that comes without a lifetime. */
const ASSUMED_LIFETIME = 10 * MINUTE;

/** Access tokens by the client credentials grant. Callers that need a new one at the same time share one request. */
export class ClientTokens implements Tokens {
  readonly #transport: Transport;
  readonly #host: TokenHost;
  readonly #resource: string | undefined;
  #settings: ClientCredentialsSettings;
  #token: { value: string; renewAt: number } | undefined;
  #renewal: Promise<string> | undefined;

  constructor(settings: ClientCredentialsSettings, transport: Transport, host: TokenHost, resource?: string) {
    this.#settings = settings;
    this.#transport = transport;
    this.#host = host;
    this.#resource = resource;
  }

  async current(): Promise<string> {
    return this.#token && this.#host.clock.now() < this.#token.renewAt ? this.#token.value : this.check();
  }

  check(): Promise<string> {
    this.#renewal ??= this.#obtain().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  discard(refused: string | undefined): void {
    if (this.#token?.value === refused) this.#token = undefined;
  }

  async #obtain(): Promise<string> {
    const { clock } = this.#host;
    const { scopes, audience } = this.#settings;
    const { tokens, refusal } = await requestTokens({ transport: this.#transport, clock }, this.#settings, {
      grant_type: "client_credentials",
      scope: scopes?.join(" "),
      audience,
      resource: this.#resource,
    });
    if (!tokens) throw refusalError(refusal, "the client's credentials");

    const { accessToken: value, renewAt = clock.now() + ASSUMED_LIFETIME, clientAuth } = tokens;
    if (clientAuth === "body") this.#settings = { ...this.#settings, clientAuth };
    this.#host.onCredential(value);
    this.#token = { value, renewAt };
    return value;
  }
}
