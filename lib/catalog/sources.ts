import type { Account, ProposedCall, SourceFault } from "@/lib/connectors/connector";
import { noPreview, type Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { finishesWithin, SECOND } from "@/lib/core/clock";
import type { Effect } from "@/lib/db/generated/enums";
import type { Origin, PinnedCall, PinnedDelivery } from "./accounts/source-accounts";
import { type LinkedSource, SourceLink } from "./link";

/** A source that hangs for longer counts as tried, so that it does not keep the others out of service. */
const PATIENCE_AT_START = 10 * SECOND;

const REMOVED: SourceFault = { code: "SOURCE_UNAVAILABLE", message: "The source was removed." };

const RUN_BY_CALLER = "The agent runs this tool itself, so Gatehouse cannot try it beforehand.";

/** This process's links to every source. Each stands alone, so a sick one never holds up another. */
export class Sources {
  readonly #links = new Map<string, SourceLink>();
  readonly #retiring = new Set<SourceLink>();
  /** Their callers run their tools, so they have no link. */
  #clientIds = new Set<string>();
  readonly #unfinished = new Set<Promise<unknown>>();
  #eachTriedOnce = false;
  #stopped = false;

  /** Whether each source that existed at start has been tried. */
  get eachTriedOnce(): boolean {
    return this.#eachTriedOnce;
  }

  /** Connects to the snapshot's sources, and keeps in step with it from then on. */
  start(context: Context): void {
    context.snapshots.onChange(({ sources }) => this.#follow(context, sources));
    this.#follow(context, context.snapshots.latest.sources);
    const attempts = Promise.all([...this.#links.values()].map((link) => link.firstAttempt));
    void finishesWithin(context.clock, PATIENCE_AT_START, attempts).then(() => {
      this.#eachTriedOnce = true;
    });
  }

  #follow(context: Context, sources: LinkedSource[]): void {
    if (this.#stopped) return;

    this.#clientIds = new Set(sources.filter(({ kind }) => kind === "client").map(({ id }) => id));
    const linked = sources.filter(({ id }) => !this.#clientIds.has(id));
    const latest = new Map(linked.map((source) => [source.id, source]));
    for (const [id, link] of this.#links) {
      const source = latest.get(id);
      if (source && isReachedAlike(source, link.source)) {
        link.accounts?.follow(source.accountIds);
        continue;
      }
      this.#links.delete(id);
      this.#retiring.add(link);
      void link.retire().then(() => this.#retiring.delete(link));
    }
    for (const source of linked) {
      if (!this.#links.has(source.id)) this.#links.set(source.id, new SourceLink(context, source));
    }
  }

  /** Sends nothing unless the source, over this very connection, offered exactly the pinned definition. */
  async call(sourceId: string, call: PinnedCall): Promise<PinnedDelivery> {
    const link = this.#links.get(sourceId);
    if (!link) return { kind: "not_sent", fault: REMOVED };

    const { accounts } = link;
    const refusal = accounts?.refusalFor(call);
    if (refusal) return { kind: "not_sent", fault: refusal };

    const { line, fault } = await link.current();
    if (!line) return { kind: "not_sent", fault: this.missingAccount(sourceId, call) ?? fault };
    if (!line.offers(call.offer)) return { kind: "pin_changed" };

    const delivery = await (accounts?.isPerUser ? accounts.call(line, call) : line.call(call));
    if (delivery.kind === "lost" && delivery.fault.code !== "CALL_CANCELLED")
      void link.health.note(delivery.fault);
    // The account may have lapsed during this very call.
    if (delivery.kind === "not_sent" && delivery.fault.code === "ACCOUNT_NOT_CONNECTED")
      return { ...delivery, fault: this.missingAccount(sourceId, call) ?? delivery.fault };
    return delivery;
  }

  /** Set if the source takes accounts, and this caller has none to use. */
  missingAccount(sourceId: string, origin: Origin): SourceFault | undefined {
    return this.#links.get(sourceId)?.accounts?.refusalFor(origin);
  }

  awaitsAccount(sourceId: string): boolean {
    return this.#links.get(sourceId)?.accounts?.awaitsOwn ?? false;
  }

  /** The account that an admin has connected to the source. */
  ownAccountOf(sourceId: string): Account | undefined {
    return this.#links.get(sourceId)?.accounts?.own;
  }

  /** Undefined unless the source can tell, from its own state, what this call would do. */
  async effectOf(sourceId: string, call: ProposedCall): Promise<Effect | undefined> {
    const state = await this.#links.get(sourceId)?.current();
    return state?.line?.connection.effectOf?.(call);
  }

  /** Shows what a valid call would do. Changes nothing, never rejects, and ends within `PREVIEW_SECONDS`. */
  async preview(sourceId: string, call: ProposedCall): Promise<Preview> {
    const link = this.#links.get(sourceId);
    return link ? link.preview(call) : noPreview(this.#faultWithoutLink(sourceId)?.message ?? RUN_BY_CALLER);
  }

  /** Lists the source again, unless it is backing off. Resolves with the fault if it cannot be reached. */
  async recheck(sourceId: string): Promise<SourceFault | undefined> {
    const link = this.#links.get(sourceId);
    return link ? (await link.recheck()).fault : this.#faultWithoutLink(sourceId);
  }

  /** The same for a person who asks, and so does not wait out the back-off. */
  async checkNow(sourceId: string): Promise<SourceFault | undefined> {
    const link = this.#links.get(sourceId);
    return link ? (await link.checkNow()).fault : this.#faultWithoutLink(sourceId);
  }

  #faultWithoutLink(sourceId: string): SourceFault | undefined {
    return this.#clientIds.has(sourceId) ? undefined : REMOVED;
  }

  /** For work that must not be cut short, as a refresh token's rotation must not: stopping waits for it. */
  seeThrough<Result>(work: Promise<Result>): Promise<Result> {
    this.#unfinished.add(work);
    return work.finally(() => this.#unfinished.delete(work));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#links.values(), ...this.#retiring].map((link) => link.stop()));
    await Promise.allSettled(this.#unfinished);
  }
}

function isReachedAlike(a: LinkedSource, b: LinkedSource): boolean {
  return a.revision === b.revision && a.accountIds?.get(null) === b.accountIds?.get(null);
}
