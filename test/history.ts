import { adminTokenActor } from "@/lib/core/actor";
import { systemClock } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import { readScope } from "@/lib/insights/dashboards/scope";
import { startGate } from "./gate";

/** Stands at the time that it was last set to. Timers run as usual. */
export class SetClock {
  #now: number;
  after = systemClock.after;
  now = () => this.#now;

  constructor(time: string) {
    this.set(time);
  }

  set(time: string) {
    this.#now = Date.parse(time);
  }
}

/** A gate whose past is written directly, so that every time in it is exact. */
export async function startHistory(now: string) {
  const clock = new SetClock(now);
  const gate = await startGate({ clock });
  const { context } = gate;
  const { db } = context;

  return {
    gate,
    context,
    clock,
    scope: (dashboard: string, query = {}, actor = adminTokenActor) =>
      readScope(context, actor, dashboard, query),

    /** One call's records, each as its kind, status and details. */
    async call(at: string, agentId: string, ...records: [string, string, object][]) {
      const now = new Date(clock.now()).toISOString();
      clock.set(at);
      const traceId = newId("call", clock.now());
      for (const [kind, status, data] of records) {
        await context.recorder.append({
          kind: `call.${kind}`,
          status,
          traceId,
          agentId,
          runId: agentId,
          tool: "app__get",
          data,
        });
      }
      clock.set(now);
      return traceId;
    },

    /** A request, and with `by` the vote that settled it at `settled`. */
    async prompt(
      agentId: string,
      { opened, settled, status = "approved", by, channel = "console", expires, ...vote },
    ) {
      const [createdAt, at] = [new Date(opened), settled && new Date(settled)];
      const [id, callId] = [newId("apr", +createdAt), newId("call", +createdAt)];
      const call = {
        agentId,
        runId: agentId,
        tool: "app__drop",
        effect: "destructive",
        pin: "",
        argumentsDigest: "",
      };
      const expiresAt = new Date(expires ?? "2099-01-01");
      await db.heldCall.createMany({
        data: { ...call, id: callId, status: at ? "done" : "pending", createdAt, expiresAt, endedAt: at },
      });
      await db.approval.createMany({
        data: { id, callId, status, createdAt, decidedBy: by, decidedAt: by && at },
      });
      const decision = status === "approved" ? "approve" : "reject";
      if (by)
        await db.vote.createMany({
          data: { approvalId: id, revision: 1, voterId: by, decision, channel, at, ...vote },
        });
      return id;
    },

    /** So many tools gained, or below zero lost. */
    async grantEvents(
      at: string,
      agentId: string,
      tools: number,
      { effect = "read", route = "console" } = {},
    ) {
      const event = {
        at: new Date(at),
        agentId,
        agentName: "old-name",
        effect,
        route,
        cause: "edited",
        actorId: "",
        via: "console",
      };
      const data = Array.from({ length: Math.abs(tools) }, (_, n) => ({
        ...event,
        tool: `app__t${n}`,
        delta: Math.sign(tools),
      }));
      await db.grantEvent.createMany({ data });
    },
  };
}

/** A sheet's rows as their label and these columns. */
export const cells = (sheet, ...keys: string[]) =>
  sheet.rows.map(({ label, values }) => [label, ...keys.map((key) => values[key])]);

/** The same, without the rows that hold nothing. */
export const filledCells = (sheet, ...keys: string[]) =>
  cells(sheet, ...keys).filter((row) => row.slice(1).some(Boolean));

/** The query of the list that a figure opens. */
export const queryOf = (address: string) =>
  Object.fromEntries(new URL(address, "http://console.invalid").searchParams);
