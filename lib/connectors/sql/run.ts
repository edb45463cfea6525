import { type Clock, SECOND } from "@/lib/core/clock";
import { faultOf } from "../connector";
import { timedOut, toError } from "../faults";
import type { Bounds, Progress, Session } from "./dialect";
import type { Pool } from "./pool";
import { isSqlRefusal, SqlRefusal } from "./refusal";

/** Past the time-out, which the server should enforce itself, it is asked to stop and then left. */
const INTERRUPT_AFTER = 0.5 * SECOND;
const ABANDON_AFTER = 2 * SECOND;

export type Mode = "read" | "write";

export interface Job<Result> {
  mode: Mode;
  perform(session: Session): Promise<Result>;
  bounds: Bounds;
  progress: Progress;
  signal: AbortSignal;
}

/** Runs a job on a pooled session. One that turns out to have died while idle is replaced. */
export async function run<Result>(pool: Pool, clock: Clock, job: Job<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const { session, reused } = await pool.acquire(job.signal);
    try {
      const outcome = await runInTime(session, { pool, clock }, job);
      pool.release(session);
      return outcome;
    } catch (error) {
      if (isSqlRefusal(error)) {
        pool.release(session);
        throw error;
      }
      pool.discard(session);
      const isHarmless = job.mode === "read" || job.progress.stage === "unsent";
      const isBroken = faultOf(error).code === "SOURCE_UNAVAILABLE";
      // Once every idle session could have been tried, the statement itself is what breaks them.
      if (!reused || attempt > pool.size || !isHarmless || !isBroken || job.signal.aborted) throw error;
      job.progress.stage = "unsent";
    }
  }
}

async function runInTime<Result>(
  session: Session,
  { pool, clock }: { pool: Pool; clock: Clock },
  { mode, perform, bounds, signal }: Job<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const abandon = () => pool.discard(session);
  let isOverdue = false;
  let cancelTimer = clock.after(bounds.timeoutMs + INTERRUPT_AFTER, () => {
    isOverdue = true;
    void session.interrupt();
    cancelTimer = clock.after(ABANDON_AFTER, abandon);
  });
  signal.addEventListener("abort", abandon);

  const overdue = `The statement did not end within its time-out of ${bounds.timeoutMs / SECOND} s.`;
  try {
    const outcome = await perform(session);
    // Some functions answer an interruption with a made-up value instead of an error.
    if (isOverdue && mode === "read") throw new SqlRefusal("SQL_TIMEOUT", overdue);
    return outcome;
  } catch (error) {
    throw isOverdue && !isSqlRefusal(error) ? toError(timedOut(overdue)) : error;
  } finally {
    cancelTimer();
    signal.removeEventListener("abort", abandon);
    // An interruption that is still on its way must not hit the next call.
    if (isOverdue) abandon();
  }
}
