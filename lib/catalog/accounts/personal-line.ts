import { type Account, type ConnectionHost, SourceError } from "@/lib/connectors/connector";
import { connect, credentialsIn, type SourceSettings } from "@/lib/connectors/kinds";
import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { CredentialMask } from "@/lib/masking/credential-mask";
import { Line } from "../line";
import type { PinnedCall, PinnedDelivery } from "./source-accounts";

const LISTING_LASTS = MINUTE;
const CLOSE_WHEN_UNUSED_FOR = 10 * MINUTE;

/** One person's own connection to a source, opened by their first call. Nothing on it is shared with anybody. */
export class PersonalLine {
  readonly #context: Context;
  readonly #settings: SourceSettings;
  readonly #account: Account;
  readonly #retirement = new AbortController();
  readonly #closing = new Map<Line, Promise<void>>();
  #line: Line | undefined;
  /** The line whose tools this one takes over, where they cannot differ by person. */
  #parent: Line | undefined;
  #listedAt = Number.NEGATIVE_INFINITY;
  #preparing: Promise<Line> | undefined;
  #cancelTimer = () => {};

  constructor(context: Context, settings: SourceSettings, account: Account) {
    this.#context = context;
    this.#settings = settings;
    this.#account = account;
  }

  /** Rejects, with nothing sent, if the line cannot be opened. */
  async call(main: Line, call: PinnedCall): Promise<PinnedDelivery> {
    this.#preparing ??= this.#prepare(main).finally(() => {
      this.#preparing = undefined;
    });
    const line = await this.#preparing;
    return (this.#parent ?? line).offers(call.offer) ? line.call(call) : { kind: "pin_changed" };
  }

  /** Takes no more calls, and lets those in flight end. */
  async retire(): Promise<void> {
    this.#retirement.abort();
    this.#close();
    await this.#preparing?.catch(() => {});
    await Promise.all(this.#closing.values());
  }

  /** Ends the calls in flight of a retired line. */
  async cut(): Promise<void> {
    await Promise.all([...this.#closing.keys()].map((line) => line.connection.close()));
  }

  async #prepare(main: Line): Promise<Line> {
    const { clock } = this.#context;
    if (this.#parent && this.#parent !== main) this.#close();
    try {
      this.#line ??= await this.#open(main);
      const line = this.#line;
      this.#retirement.signal.throwIfAborted();
      this.#cancelTimer();
      this.#cancelTimer = clock.after(CLOSE_WHEN_UNUSED_FOR, () => this.#close());

      if (!this.#parent && clock.now() - this.#listedAt >= LISTING_LASTS) {
        this.#listedAt = clock.now();
        await line.list();
      }
      if (line === this.#line) return line;
      throw new SourceError("SOURCE_UNAVAILABLE", "The source ended its session.");
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  async #open(main: Line): Promise<Line> {
    const { clock } = this.#context;
    const credentials = new CredentialMask(credentialsIn(this.#settings));
    let line: Line | undefined;
    const host: ConnectionHost = {
      clock,
      limits: () => this.#context.limits,
      unwanted: this.#retirement.signal,
      account: this.#account,
      onCredential: (secret) => credentials.add(secret),
      onOffersChanged: () => {
        this.#listedAt = Number.NEGATIVE_INFINITY;
      },
      onEnded: () => {
        if (line === this.#line) this.#close();
      },
    };

    const sibling = main.connection.sibling?.(host);
    this.#parent = sibling && main;
    line = new Line(sibling ?? (await connect(this.#settings, host)), credentials, clock.now());
    this.#listedAt = Number.NEGATIVE_INFINITY;
    return line;
  }

  #close(): void {
    this.#cancelTimer();
    const line = this.#line;
    this.#line = undefined;
    if (line)
      this.#closing.set(
        line,
        line.closeWhenIdle().finally(() => this.#closing.delete(line)),
      );
  }
}
