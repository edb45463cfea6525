import {
  type ConnectionHost,
  faultOf,
  type ProposedCall,
  type SourceFault,
} from "@/lib/connectors/connector";
import { connect, credentialsIn } from "@/lib/connectors/kinds";
import { noPreview, PREVIEW_SECONDS, type Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { finishesWithin, MINUTE, SECOND } from "@/lib/core/clock";
import { coalesce } from "@/lib/core/coalesce";
import { CredentialMask } from "@/lib/masking/credential-mask";
import { accountsOf, type SourceAccounts } from "./accounts/source-accounts";
import type { AccountIds } from "./accounts/store";
import { HealthReporter } from "./health";
import { Line } from "./line";
import { openSettings } from "./source-settings";
import { syncCatalog } from "./sync";

const CHECK_EVERY = MINUTE;
/** A connection that lasted this long is not failing in a loop. */
const STEADY_AFTER = 10 * SECOND;
/** The pause before each attempt in a row of failures. The last one repeats. */
const BACK_OFF = [0, 0.25, 0.5, 1, 2, 4, 8, 15].map((seconds) => seconds * SECOND);
/** A call waits for an attempt that is due this soon, and otherwise fails at once. */
const WORTH_WAITING = 2 * SECOND;
const LISTINGS_IN_A_ROW = 3;

const STOPPED: SourceFault = { code: "SOURCE_UNAVAILABLE", message: "The source was stopped or changed." };
const ENDED: SourceFault = { code: "SOURCE_UNAVAILABLE", message: "The source ended its session." };

export interface LinkedSource {
  id: string;
  name: string;
  kind: string;
  revision: number;
  sealedSettings: Uint8Array;
  accountIds?: AccountIds;
}

export type LinkState = { line: Line; fault?: never } | { line?: never; fault: SourceFault };

/** Keeps one source connected. It hands out a line only while the pins seen over it are known to be current. */
export class SourceLink {
  readonly source: LinkedSource;
  readonly health: HealthReporter;
  /** Only for a source that people sign in to. */
  readonly accounts: SourceAccounts | undefined;
  /** Resolves when the source has been tried once. */
  readonly firstAttempt: Promise<unknown>;
  readonly #context: Context;
  readonly #closing = new Map<Line, Promise<void>>();
  #line: Line | undefined;
  /** What a call gets: undefined while it has to wait for `#nextCheck`. */
  #state: LinkState | undefined;
  #nextCheck: Promise<LinkState>;
  #offersChanged = false;
  #failures = 0;
  #retryAt = 0;
  #cancelTimer = () => {};
  readonly #retirement = new AbortController();

  /** Lists the source now, whatever the back-off, connecting first if need be. Never rejects. */
  readonly checkNow = coalesce(() => this.#check());

  constructor(context: Context, source: LinkedSource) {
    this.#context = context;
    this.source = source;
    this.health = new HealthReporter(context, source.id);
    this.accounts = accountsOf(context, source);
    this.#nextCheck = this.checkNow();
    this.firstAttempt = this.#nextCheck;
  }

  current(): LinkState | Promise<LinkState> {
    if (this.#state?.line) return this.#state;
    const dueSoon = this.#retryAt - this.#context.clock.now() <= WORTH_WAITING;
    return this.#state && !dueSoon ? this.#state : this.#nextCheck;
  }

  /** Like `current`, but a healthy source is asked for its offers again first. */
  async recheck(): Promise<LinkState> {
    return this.#state?.line ? this.checkNow() : this.current();
  }

  async preview(call: ProposedCall): Promise<Preview> {
    const work = Promise.resolve(this.current())
      .then(({ line, fault }) => (line ? line.preview(call) : noPreview(fault.message)))
      .catch((error) => noPreview(faultOf(error).message));
    const isInTime = await finishesWithin(this.#context.clock, PREVIEW_SECONDS * SECOND, work);
    return isInTime ? work : noPreview(`The preview did not end within its limit of ${PREVIEW_SECONDS} s.`);
  }

  /** Takes no more calls, and lets those in flight end. */
  async retire(): Promise<void> {
    this.#retirement.abort();
    this.#state = { fault: STOPPED };
    this.#cancelTimer();
    this.#closeLine();
    await Promise.all([this.checkNow(), this.accounts?.retire()]);
    await Promise.all(this.#closing.values());
  }

  /** Ends the calls in flight too. */
  async stop(): Promise<void> {
    const retired = this.retire();
    await Promise.all([...this.#closing.keys()].map((line) => line.connection.close()));
    await this.accounts?.cut();
    await retired;
  }

  get #stopped(): boolean {
    return this.#retirement.signal.aborted;
  }

  async #check(): Promise<LinkState> {
    if (this.#stopped) return { fault: STOPPED };

    let line = this.#line;
    try {
      line ??= await this.#open();
      await this.#compareOffers(line);
    } catch (error) {
      // A line that has ended meanwhile was already counted as a failure.
      if (line === this.#line) await this.#fail(faultOf(error));
      return { fault: faultOf(error) };
    }
    if (line !== this.#line) return { fault: this.#state?.fault ?? ENDED };

    this.#state = { line };
    this.#checkAfter(this.#offersChanged ? SECOND : CHECK_EVERY);
    await this.health.set("up");
    return { line };
  }

  async #open(): Promise<Line> {
    const { clock, keys } = this.#context;
    const settings = openSettings(keys, this.source);
    const credentials = new CredentialMask(credentialsIn(settings));
    let line: Line | undefined;
    const host: ConnectionHost = {
      clock,
      limits: () => this.#context.limits,
      unwanted: this.#retirement.signal,
      account: this.accounts?.own,
      onCredential: (secret) => credentials.add(secret),
      onOffersChanged: () => {
        if (line && line === this.#line) this.#distrustOffers();
      },
      onEnded: (fault) => {
        if (line && line === this.#line) void this.#fail(fault);
      },
    };

    line = new Line(await connect(settings, host), credentials, clock.now());
    this.#line = line;
    if (this.#stopped) this.#closeLine();
    return line;
  }

  async #compareOffers(line: Line): Promise<void> {
    // Bounded, so that a source which announces changes without end still gets calls.
    for (let round = 0; round < LISTINGS_IN_A_ROW && line === this.#line; round++) {
      this.#offersChanged = false;
      const listing = await line.list();
      // If this fails, the line's own pins still keep calls from a changed tool.
      await syncCatalog(this.#context, this.source, listing).catch((error) =>
        this.#context.log.error(`Saving the tools of ${this.source.id}`, error),
      );
      if (!this.#offersChanged) return;
    }
  }

  #distrustOffers(): void {
    this.#offersChanged = true;
    if (!this.#state?.line) return;
    this.#state = undefined;
    this.#checkAfter(0);
  }

  async #fail(fault: SourceFault | undefined): Promise<void> {
    if (this.#stopped) return;

    const now = this.#context.clock.now();
    if (this.#line && now - this.#line.openedAt >= STEADY_AFTER) this.#failures = 0;
    const pause = BACK_OFF[Math.min(this.#failures++, BACK_OFF.length - 1)] ?? 0;
    this.#closeLine();
    this.#state = { fault: fault ?? ENDED };
    this.#retryAt = now + pause;
    this.#checkAfter(pause);

    if (fault) await Promise.all([this.health.set("down"), this.health.note(fault)]);
  }

  #checkAfter(delayMs: number): void {
    this.#cancelTimer();
    this.#nextCheck = new Promise((resolve) => {
      const cancel = this.#context.clock.after(delayMs, () => resolve(this.checkNow()));
      this.#cancelTimer = () => {
        cancel();
        // Whoever waited for this check gets what replaced it.
        queueMicrotask(() => resolve(this.#state ?? this.#nextCheck));
      };
    });
  }

  #closeLine(): void {
    const line = this.#line;
    if (!line) return;
    this.#line = undefined;
    this.#closing.set(
      line,
      line.closeWhenIdle().finally(() => this.#closing.delete(line)),
    );
  }
}
