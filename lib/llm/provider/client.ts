import { Agent } from "undici";
import { SECOND } from "@/lib/core/clock";
import type { Limits } from "@/lib/core/limits";
import { type Provider, providerEndpoint, providerHeaders } from "@/lib/models/providers";
import { Exchange } from "./exchange";

/** All that a provider learns of the caller's own headers. The rest may hold its token, or pick another account. */
const PASSED_ON = ["anthropic-version", "anthropic-beta", "openai-beta"];
const ANTHROPIC_VERSION = "2023-06-01";

export interface ProviderRequest {
  /** Below the provider's base URL. */
  path: string;
  /** Without its question mark. */
  query?: string;
  /** Left out for a GET. */
  body?: string;
  /** Reads the caller's headers. */
  header?(name: string): string | undefined;
}

interface Route {
  origin: string;
  path: string;
  headers: Record<string, string>;
}

/** This process's connections to providers: a keep-alive pool for each. It follows no redirect and repeats nothing. */
export class ProviderClient {
  readonly #pools = new Agent({ autoSelectFamily: true });
  readonly #routes = new WeakMap<Provider, Map<string, Route>>();

  send(provider: Provider, request: ProviderRequest, { modelSeconds }: Limits): Exchange {
    const { body, query } = request;
    const route = this.#routeTo(provider, request.path);
    const headers = { ...route.headers };
    for (const name of PASSED_ON) {
      const value = request.header?.(name);
      if (value) headers[name] = value;
    }

    const exchange = new Exchange();
    const path = query ? `${route.path}${route.path.includes("?") ? "&" : "?"}${query}` : route.path;
    const silence = modelSeconds * SECOND;
    const method = body === undefined ? "GET" : "POST";
    this.#pools.dispatch(
      { origin: route.origin, path, method, headers, body, headersTimeout: silence, bodyTimeout: silence },
      exchange,
    );
    return exchange;
  }

  close(): Promise<void> {
    return this.#pools.destroy();
  }

  #routeTo(provider: Provider, path: string): Route {
    const routes = this.#routes.get(provider) ?? new Map<string, Route>();
    const known = routes.get(path);
    if (known) return known;

    const { origin, pathname, search } = providerEndpoint(provider, path);
    const isAnthropic = provider.api === "anthropic" || path.startsWith("messages");
    const headers = {
      "content-type": "application/json",
      "user-agent": "gatehouse",
      ...(isAnthropic && { "anthropic-version": ANTHROPIC_VERSION }),
      ...providerHeaders(provider),
    };
    const route = { origin, path: pathname + search, headers };
    this.#routes.set(provider, routes.set(path, route));
    return route;
  }
}
