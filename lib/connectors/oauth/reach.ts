import { lookup as systemLookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import type { Clock } from "@/lib/core/clock";
import { isPrivateHost } from "@/lib/facts/url/read";
import { SourceError } from "../connector";
import { Transport } from "../http/transport";

/**
 * Where one trail of discovered addresses may lead: once it has been to a public address, never to a private one.
 * A name is judged by the very addresses that are connected to, so it cannot answer otherwise in between.
 */
export class Reach {
  #publicOnly: boolean;
  readonly #resolve: LookupFunction;

  constructor(publicOnly = false, resolve = systemLookup as LookupFunction) {
    this.#publicOnly = publicOnly;
    this.#resolve = resolve;
  }

  get publicOnly(): boolean {
    return this.#publicOnly;
  }

  /** For every URL that is followed, since an address that is written out is never looked up. */
  admit(url: URL): void {
    const isAddress = isIP(url.hostname.replace(/^\[|\]$/g, "")) !== 0;
    const isPrivate = isPrivateHost(url.hostname);
    if (isPrivate && this.#publicOnly) throw leadsInside();
    if (isAddress && !isPrivate) this.#publicOnly = true;
  }

  readonly lookup: LookupFunction = (hostname, options, done) => {
    this.#resolve(hostname, { ...options, all: true }, (error, found) => {
      if (error || typeof found === "string") return done(error, found);
      const outside = found.filter(({ address }) => !isPrivateHost(address));
      this.#publicOnly ||= outside.length > 0;

      const allowed = this.#publicOnly ? outside : found;
      const [first] = allowed;
      if (!first) done(leadsInside(), []);
      else if (options.all) done(null, allowed);
      else done(null, first.address, first.family);
    });
  };

  /** The transport lasts as long as `work`. */
  async travel<Result>(clock: Clock, work: (transport: Transport) => Promise<Result>): Promise<Result> {
    const transport = new Transport(clock, this.lookup);
    try {
      return await work(transport);
    } finally {
      await transport.close();
    }
  }
}

function leadsInside(): SourceError {
  return new SourceError(
    "SOURCE_MISBEHAVED",
    "A public server names a private address for OAuth. If that is intended, set auth.issuer, or the two URLs.",
  );
}
