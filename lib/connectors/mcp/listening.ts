import { type Clock, finishesWithin, SECOND } from "@/lib/core/clock";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30 * SECOND;

/** Some servers send nothing, not even headers, until they have news. */
const OPENING_WAIT_MS = SECOND;

/** Resolves when the stream has closed, with whether to open it again. */
export type OpenStream = (onOpen: () => void) => Promise<boolean>;

/** Keeps open the stream on which a source announces changes. */
export class Listening {
  private readonly clock: Clock;
  private readonly open: OpenStream;
  private readonly onGap: () => void;
  private pauseMs = FIRST_PAUSE_MS;
  private cancelPause: (() => void) | undefined;
  private stopped = false;

  /** `onGap` is called when the stream opens after a time in which a change could have been missed. */
  constructor(clock: Clock, open: OpenStream, onGap: () => void) {
    this.clock = clock;
    this.open = open;
    this.onGap = onGap;
  }

  /** Resolves when the stream is open or refused, or after a short wait. */
  async start(): Promise<void> {
    let late = false;
    const opening = new Promise<void>((resolve) => {
      void this.listen(() => (late ? this.onGap() : resolve())).then(resolve);
    });
    await finishesWithin(this.clock, OPENING_WAIT_MS, opening);
    late = true;
  }

  stop(): void {
    this.stopped = true;
    this.cancelPause?.();
  }

  private async listen(onOpen: () => void): Promise<void> {
    const startedAt = this.clock.now();
    if (!(await this.open(onOpen)) || this.stopped) return;

    if (this.clock.now() - startedAt > LONGEST_PAUSE_MS) this.pauseMs = FIRST_PAUSE_MS;
    this.cancelPause = this.clock.after(this.pauseMs, () => void this.listen(this.onGap));
    this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
  }
}
