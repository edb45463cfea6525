import type { Delivery, ProposedCall, SourceCall, SourceFault } from "@/lib/connectors/connector";
import { noPreview, type Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { finishesWithin, SECOND } from "@/lib/core/clock";
import type { Effect } from "@/lib/db/generated/enums";
import { type LinkedSource, SourceLink } from "./link";
import type { PinnedOffer } from "./pin";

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
    const revisions = new Map(linked.map(({ id, revision }) => [id, revision]));
    for (const [id, link] of this.#links) {
      if (revisions.get(id) === link.source.revision) continue;
      this.#links.delete(id);
      this.#retiring.add(link);
      void link.retire().then(() => this.#retiring.delete(link));
    }
    for (const source of linked) {
      if (!this.#links.has(source.id)) this.#links.set(source.id, new SourceLink(context, source));
    }
  }

  /** Sends nothing unless the source, over this very connection, offered exactly the pinned definition. */
  async call(
    sourceId: string,
    call: SourceCall & { offer: PinnedOffer },
  ): Promise<Delivery | { kind: "pin_changed" }> {
    const link = this.#links.get(sourceId);
    if (!link) return { kind: "not_sent", fault: REMOVED };

    const { line, fault } = await link.current();
    if (!line) return { kind: "not_sent", fault };
    if (!line.offers(call.offer)) return { kind: "pin_changed" };

    const delivery = await line.call(call);
    if (delivery.kind === "lost" && delivery.fault.code !== "CALL_CANCELLED")
      void link.health.note(delivery.fault);
    return delivery;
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

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#links.values(), ...this.#retiring].map((link) => link.stop()));
  }
}
