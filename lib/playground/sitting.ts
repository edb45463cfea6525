import type { Listener } from "@/lib/api/console-lines";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import type { Caller } from "@/lib/gate/authenticate";
import type { TraceRecord } from "@/lib/insights/trace-schemas";
import { getTrace } from "@/lib/insights/traces";
import type { ChatEvent, Step } from "./events";

/** What every step of one answer shares. */
export interface Sitting extends Listener<ChatEvent> {
  context: Context;
  actor: Actor;
  /** The agent as it is now, in the chat's own run. */
  caller(): Promise<Caller>;
}

/** The screen shows what the gate recorded, and so never differs from the trace that it links to. */
export async function traceOf({ context, actor }: Sitting, traceId: string) {
  const { records, status, code, verdict, approvalId, micros } = await getTrace(context, actor, traceId);
  const details: TraceRecord = Object.assign({}, ...records);
  const { flow, observed, inspection, rules = {} } = details;
  const step: Partial<Step> = {
    ...{ traceId, status, code, verdict, approvalId, micros, flow, observed, inspection },
    arguments: records.find(({ payload }) => payload?.arguments)?.payload?.arguments?.text,
    rules: Object.keys(rules).filter((name) => verdict && rules[name]?.startsWith(verdict)),
  };
  return { step, records };
}
