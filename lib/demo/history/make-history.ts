import { rm, writeFile } from "node:fs/promises";
import { signWhatIsNew } from "@/lib/audit/checkpoints";
import { hasAdmin } from "@/lib/auth/links";
import type { Context } from "@/lib/context";
import { DAY, HOUR, systemClock } from "@/lib/core/clock";
import { setDrills } from "@/lib/drills/schedule";
import { eraseWhatIsDue, sweep } from "@/lib/gate/sweep";
import { refreshDashboards } from "@/lib/insights/dashboards/refresh";
import { applyChange } from "@/lib/records/change";
import { type ContextOptions, openContext } from "@/lib/runtime/context";
import { type RunningDemo, startDemo } from "../start";
import { companyFiles } from "../workspace";
import { assembleCast } from "./cast";
import { scenesOf } from "./days";
import { Dice } from "./dice";
import { PastClock } from "./past-clock";
import { Stage } from "./stage";

const DRILLS_ONE_IN = { past: 10, present: 25 };
/** A working day on which nothing of the story happens. */
const ORDINARY_DAY = 22;
/** No scene takes longer, so none reaches into the present. */
const LONGEST_SCENE = 1.25 * HOUR;

interface HistoryOptions extends ContextOptions {
  workspace: string;
  days: number;
  signal?: AbortSignal;
  onDay?(done: number): void;
}

/**
 * Gives a new workspace its past, on a gate of its own whose clock is behind. One that is in use is left alone.
 * Until this has finished, the workspace is marked to be erased at the next start.
 */
export async function makeHistory(options: HistoryOptions): Promise<void> {
  const { workspace, days, databaseUrl } = options;
  if (days === 0) return;
  const clock = new PastClock(systemClock.now() - days * DAY - DAY);
  const context = await openContext({ ...options, databaseUrl: withoutWaitingForDisk(databaseUrl), clock });
  const { unfinished } = companyFiles(workspace);
  let demo: RunningDemo | undefined;
  try {
    if (await hasAdmin(context.db)) return;
    await writeFile(unfinished, "");
    options.onDay?.(0);
    await context.signals.start();
    context.sources.start(context);
    demo = await startDemo(context, { workspace, databaseUrl });
    await play(new Stage(context, clock, new Dice(), await assembleCast(context, demo)), options);
    if (options.signal?.aborted) return;
    await waitForDisk(context);
    await rm(unfinished);
  } finally {
    await context.inFlight.idle();
    await context.sources.stop();
    await Promise.all([demo?.stop(), context.signals.stop()]);
    await context.close();
  }
}

async function play(stage: Stage, { days, signal, onDay }: HistoryOptions): Promise<void> {
  const { context, clock, cast, dice } = stage;
  const scheduleDrills = (oneIn: number) =>
    applyChange(context, cast.admin, (change) => setDrills(change, { oneIn }, dice.random));
  await scheduleDrills(DRILLS_ONE_IN.past);

  const end = systemClock.now() - LONGEST_SCENE;
  const dates = Array.from({ length: days + 1 }, (_, position) => midnight(days - position));
  const workdays = dates.filter((date) => date.getDay() % 6 !== 0).reverse();
  // The story ends on the last working day that is over. Today is an ordinary one, as far as it has come.
  const today = workdays[0] === dates.at(-1) ? workdays.shift() : undefined;

  for (const [position, date] of dates.entries()) {
    const workdaysAgo = date === today ? ORDINARY_DAY : workdays.indexOf(date);
    const scenes = scenesOf(stage, workdaysAgo < 0 ? undefined : workdaysAgo);
    for (const { hour, play } of scenes.sort((a, b) => a.hour - b.hour)) {
      const at = date.getTime() + hour * HOUR;
      if (signal?.aborted) return;
      if (Math.max(at, clock.now()) > end) break;
      clock.skipTo(at);
      await play(stage);
    }
    await sweep(context);
    if (workdaysAgo >= 0) await refreshDashboards(context);
    if (position > 0) onDay?.(position);
  }

  await scheduleDrills(DRILLS_ONE_IN.present);
  await eraseWhatIsDue(context);
  await refreshDashboards(context);
  await signWhatIsNew(context);
}

function midnight(daysAgo: number): Date {
  const today = new Date(systemClock.now());
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);
}

/** A crash may then lose the latest commits, but an unfinished history is erased anyway. */
function withoutWaitingForDisk(databaseUrl: string): string {
  const url = new URL(databaseUrl);
  url.searchParams.set("options", "-csynchronous_commit=off");
  return url.href;
}

async function waitForDisk({ db }: Context): Promise<void> {
  await db.$executeRaw`CHECKPOINT`;
}
