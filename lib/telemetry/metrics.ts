import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import type { Context } from "@/lib/context";
import { finishesWithin, SECOND } from "@/lib/core/clock";
import type { CallEntry, Entry } from "@/lib/records/entry";
import { readSharedState, type SharedState } from "./shared-state";

/** From 50 microseconds to 52 seconds. */
const SECONDS = exponentialBuckets(0.00005, 4, 11);
const UNFINISHED: unknown[] = [undefined, "pending", "running"];
const DATABASE_WITHIN = 2 * SECOND;

/**
 * This process's Prometheus metrics. Labels are Gatehouse's own words and the names of sources, so they hold no
 * payload, and an agent cannot make their number grow by what it sends.
 */
export class Metrics {
  readonly #context: Context;
  readonly #registry = new Registry();
  readonly #decisions = this.#counter("decisions", "Calls that were judged.", "entry", "verdict");
  readonly #outcomes = this.#counter("outcomes", "Calls that have ended.", "source", "status", "code");
  readonly #modelCalls = this.#counter(
    "model_calls",
    "Model calls that have ended.",
    "provider",
    "status",
    "code",
  );
  readonly #tokens = this.#counter("model_tokens", "Tokens that providers reported.", "provider", "kind");
  readonly #masked = this.#counter("masked_values", "Values that were hidden from agents.", "type");
  readonly #planted = this.#counter("planted_instructions", "Results with planted instructions.", "kind");
  readonly #records = this.#counter("records", "Records that were committed.");
  readonly #steps = new Histogram({
    ...this.#named("step_seconds", "How long each step of a call took."),
    labelNames: ["step"],
    buckets: SECONDS,
  });
  readonly #inFlight = this.#gauge(
    "calls_in_flight",
    "Calls that this process is working on or waiting for.",
  );
  readonly #waiting = this.#gauge("calls_waiting", "Held calls that someone is waiting for in this process.");
  readonly #databaseUp = this.#gauge("database_up", "Whether the database answered during this scrape.");
  readonly #sourceUp = this.#gauge(
    "source_up",
    "Whether the source was reached when it was last tried.",
    "source",
  );
  readonly #pending = this.#gauge("approvals_pending", "Requests that wait for a person.");
  readonly #oldest = this.#gauge("oldest_approval_seconds", "How long the oldest of them has waited.");
  readonly #quarantined = this.#gauge("tools_quarantined", "Tools that wait for review.");
  readonly #unexported = this.#gauge("siem_backlog_records", "Records that the SIEM has not acknowledged.");

  constructor(context: Context) {
    this.#context = context;
    collectDefaultMetrics({ register: this.#registry });
  }

  noteRecords(entries: Entry[]): void {
    this.#records.inc(entries.length);
    for (const entry of entries) if ("traceId" in entry) this.#noteCall(entry);
  }

  /** Answers without the database too, which is when it is needed most. */
  async scrape(): Promise<{ contentType: string; text: string }> {
    const { clock, inFlight } = this.#context;
    this.#inFlight.set(inFlight.count);
    this.#waiting.set(inFlight.waiters.size);

    const reading = readSharedState(this.#context).catch(() => undefined);
    const shared = (await finishesWithin(clock, DATABASE_WITHIN, reading)) ? await reading : undefined;
    this.#databaseUp.set(shared ? 1 : 0);
    if (shared) this.#noteShared(shared);
    return { contentType: this.#registry.contentType, text: await this.#registry.metrics() };
  }

  #noteCall({ tool, status, data }: CallEntry): void {
    const { entry, verdict, code = "", steps, inspection } = data;
    if (entry && verdict) this.#decisions.inc({ entry, verdict });
    if (data.model) this.#noteModelCall(tool, status, data);
    else if (!UNFINISHED.includes(status)) {
      const source = this.#context.snapshots.latest.toolsByName.tool.get(tool ?? "")?.sourceName ?? "";
      this.#outcomes.inc({ source, status, code });
    }
    for (const [step, { micros }] of Object.entries(steps ?? {})) this.#steps.observe({ step }, micros / 1e6);
    for (const [type, count] of Object.entries(inspection?.masked ?? {})) this.#masked.inc({ type }, count);
    for (const kind of inspection?.planted ?? []) this.#planted.inc({ kind });
  }

  #noteModelCall(
    name: string | null,
    status: CallEntry["status"],
    { code = "", model }: CallEntry["data"],
  ): void {
    if (UNFINISHED.includes(status)) return;
    const [provider = ""] = name?.split("/", 1) ?? [];
    this.#modelCalls.inc({ provider, status, code });
    for (const [kind, count] of Object.entries(model?.tokens ?? {}))
      this.#tokens.inc({ provider, kind }, count ?? 0);
  }

  #noteShared({ sources, pending, oldestPendingSeconds, quarantined, unexported }: SharedState): void {
    this.#sourceUp.reset();
    for (const { name, health } of sources) this.#sourceUp.set({ source: name }, health === "up" ? 1 : 0);
    this.#pending.set(pending);
    this.#oldest.set(oldestPendingSeconds);
    this.#quarantined.set(quarantined);
    this.#unexported.set(unexported);
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ ...this.#named(`${name}_total`, help), labelNames });
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ ...this.#named(name, help), labelNames });
  }

  #named(name: string, help: string) {
    return { name: `gatehouse_${name}`, help, registers: [this.#registry] };
  }
}
