import type { Content, Zone } from "@/lib/db/generated/enums";
import { type Concern, concernNames } from "@/lib/flow/concerns";
import { REMEMBERED_FOR, WINDOW, WINDOW_SLACK } from "@/lib/flow/run-memory";
import { recipientArgumentsOf } from "@/lib/gate/check-flow";
import type { Adjustment } from "./adjustments";
import type { Doubt } from "./doubts";
import type { RecordedCall } from "./history";
import type { Plan } from "./plan";

export interface Treatment {
  zone: Zone;
  content: Content;
}

/** How a call differs from the one that flow control checked. */
export interface Shift {
  before: Treatment;
  after: Treatment;
  change?: Adjustment["change"];
}

/** The rows that a call would match for certain, and those that it might besides. */
export interface Concerns {
  sure: Concern[];
  unsure: Concern[];
  doubt?: Doubt;
}

/** How what a run remembers may differ from what it did. */
interface Drift {
  /** The calls whose results it may lack, or would have had since an earlier moment, which ends their windows sooner. */
  lost: Map<string, { since: number; until: number }>;
  lostUntil: number;
  /** It may hold results that it did not: any for the rows that look back 15 minutes, and confidential ones. */
  plantedUntil: number;
  windowUntil: number;
  confidentialUntil: number;
  gainedUntil: number;
  /** Until when the confidential reads of each source may differ. */
  sources: Map<string, number>;
}

const NO_CONCERNS: Concerns = { sure: [], unsure: [] };
const OF_MASKS: Concern[] = ["replaces_with_mask", "carries_mask"];
const OF_WINDOW: Concern[] = ["after_confidential_read", "after_planted"];
const OF_READS: Concern[] = ["read_personal_data", "confidential_text"];
const OF_ARGUMENTS_ALONE: Concern[] = ["secret", "private_address", "personal_data"];
const OF_OWN_RECORDS: Concern[] = [...OF_READS, "after_confidential_read", "personal_data"];

const isConfidential = ({ zone, content }: Treatment) => zone !== "external" && content !== "public";

/** Whether the gate checks this row at all for such a call. */
function isChecked(concern: Concern, zone: Zone, writes: boolean): boolean {
  if (concern === "secret" || concern === "read_personal_data") return zone !== "internal";
  if (OF_MASKS.includes(concern)) return writes;
  if (concern === "after_planted") return writes || zone === "external";
  const needsWrite = concern === "after_confidential_read" || concern === "personal_data";
  return zone === "external" && (writes || !needsWrite);
}

/** Follows how each run's memory would have departed from the recorded one, and so which recorded rows still stand. */
export class FlowDrift {
  readonly #runs = new Map<string, Drift>();

  /** Whether a pseudonym in the call could be known to its run where it was not, or the reverse. */
  mayChangePseudonyms({ runId, at, details }: RecordedCall): boolean {
    const drift = this.#runs.get(runId);
    if (!drift) return false;
    if (details.code === "PSEUDONYM_UNKNOWN") return drift.gainedUntil > at;
    return (
      drift.lostUntil > at && Boolean(details.restored || details.flow?.concerns.includes("carries_mask"))
    );
  }

  concernsOf(plan: Plan, call: RecordedCall, { before, after, change }: Shift): Concerns {
    const writes = call.details.effect !== "read";
    if (after.zone === "internal" && !writes) return NO_CONCERNS;

    const recorded = (call.details.flow?.concerns ?? []) as Concern[];
    const unsure = new Map<Concern, Doubt>();
    const suspect = (doubt: Doubt, concerns: Concern[]) => {
      for (const concern of concerns) if (isChecked(concern, after.zone, writes)) unsure.set(concern, doubt);
    };

    const drift = this.#runs.get(call.runId);
    if (drift) suspect("flow", driftingConcerns(drift, plan, call, recorded));
    if (before.zone !== after.zone) {
      const unchecked = concernNames.filter((concern) => !isChecked(concern, before.zone, writes));
      suspect("zone", [...unchecked, "read_personal_data"]);
    }
    if ((before.content === "code") !== (after.content === "code")) suspect("zone", OF_MASKS);
    if (change) suspect("adjusted", [...OF_ARGUMENTS_ALONE, ...OF_OWN_RECORDS]);
    if (change && !change.onlyClamps) suspect("adjusted", OF_MASKS);

    return {
      sure: recorded.filter((concern) => isChecked(concern, after.zone, writes) && !unsure.has(concern)),
      unsure: [...unsure.keys()],
      doubt: unsure.values().next().value,
    };
  }

  /** The run may not have had this call's result, or would have had it as early as `since`. */
  lose(plan: Plan, call: RecordedCall, treatment: Treatment, since = -Infinity): void {
    const drift = this.#driftOf(call);
    const until = (call.ranAt ?? call.at) + REMEMBERED_FOR;
    drift.lost.set(call.id, { since, until });
    if (since > -Infinity) return;
    drift.lostUntil = Math.max(drift.lostUntil, until);
    if (isConfidential(treatment)) touchSource(drift, plan, until);
  }

  /** The run may have had a result that it did not, or not before `until`. A `known` one plants nothing new. */
  gain(plan: Plan, call: RecordedCall, treatment: Treatment, { until = Infinity, known = false } = {}): void {
    const drift = this.#driftOf(call);
    const extend = (field: Exclude<keyof Drift, "lost" | "sources">, span: number) => {
      drift[field] = Math.max(drift[field], Math.min(until, call.at + span + WINDOW_SLACK));
    };
    extend("gainedUntil", REMEMBERED_FOR);
    if (!known) extend("plantedUntil", WINDOW);
    if (!isConfidential(treatment)) return;
    extend("windowUntil", WINDOW);
    extend("confidentialUntil", REMEMBERED_FOR);
    touchSource(drift, plan, Math.min(until, call.at + REMEMBERED_FOR));
  }

  forgetBefore(now: number): void {
    for (const [runId, { lost, gainedUntil }] of this.#runs) {
      for (const [id, { until }] of lost) {
        if (until > now) break;
        lost.delete(id);
      }
      if (lost.size === 0 && gainedUntil <= now) this.#runs.delete(runId);
    }
  }

  #driftOf({ runId }: RecordedCall): Drift {
    const drift = this.#runs.get(runId) ?? {
      lost: new Map(),
      lostUntil: 0,
      plantedUntil: 0,
      windowUntil: 0,
      confidentialUntil: 0,
      gainedUntil: 0,
      sources: new Map(),
    };
    this.#runs.set(runId, drift);
    return drift;
  }
}

function touchSource({ sources }: Drift, { tool }: Plan, until: number): void {
  if (tool) sources.set(tool.sourceId, Math.max(until, sources.get(tool.sourceId) ?? 0));
}

/** More in memory can only add rows and less can only remove them, except where a read excuses a call. */
function driftingConcerns(drift: Drift, { tool }: Plan, call: RecordedCall, recorded: Concern[]): Concern[] {
  const { at } = call;
  const gained: Concern[] = [];
  if (drift.plantedUntil > at) gained.push("after_planted");
  if (drift.windowUntil > at) gained.push("after_confidential_read");
  if (drift.confidentialUntil > at) gained.push(...OF_READS, "flow_overflow");

  const standing = recorded.filter((concern) => stillStands(drift, call, concern));
  const unsure = [...gained, ...recorded].filter((concern) => !standing.includes(concern));
  if (unsure.includes("read_personal_data") && !standing.includes("confidential_text"))
    unsure.push("confidential_text");

  // A value may go back to the service that gave it out, and a record to the person whom it is about.
  if (tool && (drift.sources.get(tool.sourceId) ?? 0) > at) unsure.push(...OF_READS);
  const mayOwnRecordsDiffer = drift.lostUntil > at || drift.confidentialUntil > at;
  if (mayOwnRecordsDiffer && (!tool || recipientArgumentsOf(tool).length > 0))
    unsure.push(...OF_OWN_RECORDS, "carries_mask");
  return unsure;
}

/** A recorded row stands as long as one of the reads that caused it does. */
function stillStands({ lost, lostUntil }: Drift, { at, details }: RecordedCall, concern: Concern): boolean {
  if (OF_ARGUMENTS_ALONE.includes(concern)) return true;
  if (concern === "flow_overflow") return lostUntil <= at;
  const span = OF_WINDOW.includes(concern) ? WINDOW : REMEMBERED_FOR;
  const causes = details.flow?.from.filter((cause) => cause.concern === concern) ?? [];
  return (
    causes.length === 0 || causes.some(({ traceId = "" }) => (lost.get(traceId)?.since ?? at) + span > at)
  );
}
