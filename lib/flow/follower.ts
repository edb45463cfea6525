import type { Context } from "@/lib/context";
import { coalesce } from "@/lib/core/coalesce";
import type { Seed } from "./fingerprints/fingerprint";
import { type Read, RunMemory, WINDOW } from "./run-memory";
import { openContents } from "./stored-reads";

// Ids do not commit in order, so the cursor is the oldest transaction that was still open at the last look.
const NEWS = `
  SELECT pg_snapshot_xmin(pg_current_snapshot())::text AS horizon,
    (SELECT json_build_object('traceId', call_id, 'tool', tool, 'at', extract(epoch FROM found_at) * 1000)
     FROM findings WHERE run_id = $1 AND found_at > $5 AND dismissed_at IS NULL
     ORDER BY found_at DESC LIMIT 1) AS planted,
    id::text, call_id AS "traceId", tool, source_id AS "sourceId", at, confidential,
    opens_window AS "opensWindow", overflowed, written_by::text AS "writtenBy", sealed
  FROM (SELECT) AS always
  LEFT JOIN flow_reads ON run_id = $1 AND written_by >= $2 AND id <> ALL ($3) AND expires_at > $4
  ORDER BY at`;

interface Row extends Omit<Read, "at"> {
  horizon: string;
  planted: RunMemory["planted"] | null;
  id: string | null;
  at: Date;
  opensWindow: boolean;
  overflowed: boolean;
  writtenBy: string;
  sealed: Buffer | null;
}

export type FlowDependencies = Pick<Context, "clock" | "gatePool" | "keys">;

/** Keeps one run's memory in step with PostgreSQL, where any process may have added to it. */
export class Follower {
  readonly memory: RunMemory;
  /** Resolves with everything that was committed before it was called. Concurrent calls share one query. */
  readonly catchUp = coalesce(() => this.#fetchNews());
  usedAt = 0;
  readonly #context: FlowDependencies;
  readonly #runId: string;
  #horizon = "0";
  /** The rows at or past the horizon that the memory already has. */
  #known: Pick<Row, "id" | "writtenBy">[] = [];

  constructor(context: FlowDependencies, seed: Seed, runId: string) {
    this.memory = new RunMemory(seed);
    this.#context = context;
    this.#runId = runId;
  }

  async #fetchNews(): Promise<RunMemory> {
    const { clock, gatePool, keys } = this.#context;
    const now = clock.now();
    const knownIds = this.#known.map(({ id }) => id);
    const values = [this.#runId, this.#horizon, knownIds, new Date(now), new Date(now - WINDOW)];
    const { rows } = await gatePool.query<Row>({ name: "flow-news", text: NEWS, values });

    for (const { id, writtenBy, opensWindow, overflowed, sealed, ...row } of rows) {
      if (id === null) continue;
      const { traceId, tool, sourceId, confidential } = row;
      const read = { traceId, tool, sourceId, confidential, at: row.at.getTime() };
      this.memory.add(read, { opensWindow, overflowed, ...(sealed && openContents(keys, read, sealed)) });
      this.#known.push({ id, writtenBy });
    }

    const { horizon, planted } = rows[0] as Row;
    this.memory.planted = planted ?? undefined;
    this.#horizon = horizon;
    this.#known = this.#known.filter(({ writtenBy }) => BigInt(writtenBy) >= BigInt(horizon));
    return this.memory;
  }
}
