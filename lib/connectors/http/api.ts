import { CredentialMask, HIDDEN } from "@/lib/masking/credential-mask";
import { bindWeb, RECEIPT_HEADER } from "@/lib/receipts/format";
import {
  type ConnectionHost,
  type Delivery,
  faultOf,
  type ProposedCall,
  type SourceCall,
} from "../connector";
import { misbehaved } from "../faults";
import { type Tokens, tokensFor } from "../oauth/tokens";
import { noPreview, type Preview } from "../preview";
import { TimedCalls } from "../timed-calls";
import { errorAnswer } from "../tools";
import type { AccessSettings } from "./access-settings";
import { deliveryOf } from "./answer";
import { apiCredentials, bearerToken, keyPlacement } from "./credentials";
import { isUnsendable } from "./guards";
import type { PathTemplate } from "./path";
import { previewRequest, withBoundedBody } from "./preview";
import { Endpoint } from "./request";
import { isSafeMethod, type Route, routeOf } from "./route";
import { basicCredentials, type HttpRequest, type Outcome, requestTo, Transport } from "./transport";

const SPOILT_ROUTE = misbehaved(
  "A credential of the source is also a word in this tool's path or parameters, and was hidden there. Use a stronger one.",
);

/** Sends the calls of one source, each as its pinned route says. */
export class Api {
  readonly transport: Transport;
  readonly #settings: AccessSettings;
  readonly #host: ConnectionHost;
  readonly #calls: TimedCalls;
  readonly #mask: CredentialMask;
  readonly #tokens: Tokens | undefined;
  readonly #endpoints = new WeakMap<Route, Endpoint>();

  constructor(settings: AccessSettings, host: ConnectionHost) {
    this.transport = new Transport(host.clock);
    this.#settings = settings;
    this.#host = host;
    this.#calls = new TimedCalls(host);
    this.#mask = new CredentialMask(apiCredentials(settings));

    const onCredential = (secret: string) => {
      this.#mask.add(secret);
      host.onCredential(secret);
    };
    this.#tokens = tokensFor(settings.auth, this.transport, { ...host, onCredential });
  }

  call(call: SourceCall, rivalsOf?: (endpoint: Endpoint) => PathTemplate[]): Promise<Delivery> {
    return this.#calls.run(call.channel, async (signal) => {
      const endpoint = this.#endpointFor(routeOf(call.offer));
      if (!endpoint) return { kind: "not_sent", fault: SPOILT_ROUTE };
      const isRead = call.effect === "read";
      const attempt = () => this.#attempt(call, endpoint, { signal, rivals: rivalsOf?.(endpoint) });
      try {
        let outcome = await attempt();
        // A 401 does not prove that nothing was done, so only a read is sent again with the new token.
        if (isRead && this.#tokens && outcome.kind === "response" && outcome.status === 401)
          outcome = await attempt();
        if (outcome.kind !== "response") return outcome;

        const { jsonDepth } = this.#host.limits();
        const hideCredentials = (text: string) => this.#mask.hideIn(call.receipts?.hideIn(text) ?? text);
        return deliveryOf(outcome, { isRead, jsonDepth, hideCredentials });
      } catch (error) {
        if (isUnsendable(error))
          return errorAnswer("ARGUMENTS_INVALID", `${error.message}. Nothing was sent.`);
        throw error;
      }
    });
  }

  /** The request that `call` would send. It asks nothing of the network, not even a token. */
  preview(call: ProposedCall, rivalsOf?: (endpoint: Endpoint) => PathTemplate[]): Preview {
    const endpoint = this.#endpointFor(routeOf(call.offer));
    if (!endpoint) return noPreview(SPOILT_ROUTE.message);
    const { auth } = this.#settings;
    const credential = auth && auth.type !== "basic" ? HIDDEN : undefined;
    try {
      const request = this.#build(
        { ...call, idempotencyKey: "[the call's id]" },
        endpoint,
        credential,
        rivalsOf?.(endpoint),
      );
      return withBoundedBody(this.#mask.hideIn(previewRequest(request, endpoint.route, this.#settings)));
    } catch (error) {
      if (isUnsendable(error)) return noPreview(`No request can be made: ${error.message}.`);
      throw error;
    }
  }

  /** A GET of a fixed address, with the credentials if it lies on the origin that the settings name. */
  async requestFor(address: string): Promise<HttpRequest> {
    const { url, auth } = this.#settings;
    if (!url || this.#awaitsAccount || new URL(url).origin !== new URL(address).origin)
      return requestTo(address);

    const key = keyPlacement(auth);
    const route = { method: "GET", path: "", arguments: {}, credential: key && [key] };
    const credential = await this.#credential();
    return this.#signed(
      new Endpoint(route, { ...this.#settings, url: address }).build({}, credential),
      credential,
    );
  }

  /** Rejects with a `SourceError` if the OAuth client is refused. */
  async checkClient(): Promise<void> {
    if (!this.#awaitsAccount) await this.#tokens?.check();
  }

  async close(): Promise<void> {
    this.#calls.close();
    await this.transport.close();
  }

  get #awaitsAccount(): boolean {
    return this.#settings.auth?.type === "oauthCode" && !this.#host.account;
  }

  /** Undefined if hiding the credentials has changed the route, which would then lead somewhere else. */
  #endpointFor(route: Route): Endpoint | undefined {
    const known = this.#endpoints.get(route);
    if (known || JSON.stringify(route).includes(HIDDEN)) return known;

    const endpoint = new Endpoint(route, this.#settings);
    this.#endpoints.set(route, endpoint);
    return endpoint;
  }

  async #attempt(
    call: SourceCall,
    endpoint: Endpoint,
    { signal, rivals }: { signal: AbortSignal; rivals?: PathTemplate[] },
  ): Promise<Outcome> {
    let credential: string | undefined;
    try {
      credential = await this.#credential();
    } catch (error) {
      return { kind: "not_sent", fault: faultOf(error) };
    }

    const request = this.#build(call, endpoint, credential, rivals);
    if (call.receipts) {
      const { method, path: url, body } = request;
      request.headers[RECEIPT_HEADER] = await call.receipts.sign(bindWeb({ method, url, body }));
    }
    const follow = (target: URL) => withQueryCredential(target, endpoint.route, credential);

    const outcome = await this.transport.send(request, {
      signal,
      maxBytes: this.#host.limits().resultBytes,
      follow: isSafeMethod(request.method) && call.effect === "read" ? follow : undefined,
    });
    if (outcome.kind === "response" && outcome.status === 401) this.#tokens?.discard(credential);
    return outcome;
  }

  #build(
    call: Pick<SourceCall, "arguments" | "idempotencyKey" | "traceparent">,
    endpoint: Endpoint,
    credential: string | undefined,
    rivals: PathTemplate[] | undefined,
  ): HttpRequest {
    const request = this.#signed(endpoint.build(call.arguments, credential, rivals), credential);
    if (!isSafeMethod(request.method)) request.headers["idempotency-key"] = call.idempotencyKey;
    if (call.traceparent) request.headers.traceparent = call.traceparent;
    return request;
  }

  /** The key or token. Basic credentials go nowhere but in their own header. */
  #credential(): string | Promise<string> | undefined {
    const { auth } = this.#settings;
    if (auth?.type === "apiKey") return auth.key;
    return auth?.type === "bearer" ? bearerToken(auth) : this.#tokens?.current();
  }

  #signed(request: HttpRequest, credential: string | undefined): HttpRequest {
    const { auth } = this.#settings;
    if (auth?.type === "basic")
      request.headers.authorization = `Basic ${basicCredentials(auth.username, auth.password)}`;
    else if (auth && auth.type !== "apiKey") request.headers.authorization = `Bearer ${credential}`;
    return request;
  }
}

/** A redirect's address replaces the whole query, and the key with it. */
function withQueryCredential(target: URL, route: Route, credential: string | undefined): URL {
  for (const { in: place, name } of route.credential ?? []) {
    if (place === "query" && credential) target.searchParams.set(name, credential);
  }
  return target;
}
