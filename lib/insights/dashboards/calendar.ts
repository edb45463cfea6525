import { DAY, HOUR, MINUTE } from "@/lib/core/clock";

/** Every zone in use is a whole number of these from UTC, so every local hour and day begins on one. */
export const QUARTER = 15 * MINUTE;

export interface Period {
  since: number;
  until: number;
  /** "2030-01-31" or "2030-01-31 09:00", on the zone's clocks. */
  label: string;
}

export type PeriodUnit = "hour" | "day" | "week";

/** The epoch fell on a Thursday, and weeks begin on Monday. */
const SINCE_MONDAY = 3 * DAY;

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** Hours, days and weeks as they fall in one time zone. */
export class Calendar {
  readonly #offsetNames: Intl.DateTimeFormat;
  readonly #offsets = new Map<number, number>();

  constructor(zone: string) {
    this.#offsetNames = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  }

  hourOfDay(at: number): number {
    return Math.floor((this.#wallClock(at) % DAY) / HOUR);
  }

  startOf(unit: PeriodUnit, at: number): number {
    let start = at - (at % QUARTER);
    while (!this.#begins(unit, start)) start -= QUARTER;
    return start;
  }

  /** The last `count` periods, of which the last holds `now`. */
  last(count: number, unit: PeriodUnit, now: number): Period[] {
    let since = this.startOf(unit, now);
    for (let found = 1; found < count; found++) since = this.startOf(unit, since - 1);
    return this.between(unit, since, now);
  }

  /** Whole periods, from the one that holds `from` to the one that holds `to`. */
  between(unit: PeriodUnit, from: number, to: number): Period[] {
    const periods: Period[] = [];
    for (let since = this.startOf(unit, from); since <= to; ) {
      let until = since + QUARTER;
      while (!this.#begins(unit, until)) until += QUARTER;
      const written = new Date(this.#wallClock(since)).toISOString().replace("T", " ");
      periods.push({ since, until, label: written.slice(0, unit === "hour" ? 16 : 10) });
      since = until;
    }
    return periods;
  }

  #begins(unit: PeriodUnit, quarter: number): boolean {
    const time = this.#wallClock(quarter);
    // By its minutes, so that an hour which the clocks repeat is two periods.
    if (unit === "hour") return time % HOUR === 0;

    const [length, shift] = unit === "day" ? [DAY, 0] : [7 * DAY, SINCE_MONDAY];
    const before = this.#wallClock(quarter - QUARTER);
    return Math.floor((time + shift) / length) > Math.floor((before + shift) / length);
  }

  /** Asking for an offset is slow, so only a day on which the clocks change is asked about by the quarter. */
  #wallClock(at: number): number {
    const day = at - (at % DAY);
    const isSteady = this.#offsetAt(day) === this.#offsetAt(day + DAY);
    return at + this.#offsetAt(isSteady ? day : at - (at % QUARTER));
  }

  #offsetAt(at: number): number {
    let offset = this.#offsets.get(at);
    if (offset === undefined) {
      const [, sign, hours = 0, minutes = 0] =
        /GMT([+-])(\d\d):(\d\d)/.exec(this.#offsetNames.format(at)) ?? [];
      offset = (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
      this.#offsets.set(at, offset);
    }
    return offset;
  }
}

/** Parts items that are in order of time into the periods that they fall in. Those outside all of them are left out. */
export function byPeriod<Item>(periods: Period[], items: Item[], timeOf: (item: Item) => number): Item[][] {
  const times = items.map(timeOf);
  let position = 0;
  function firstFrom(moment: number): number {
    while ((times[position] ?? moment) < moment) position++;
    return position;
  }
  return periods.map(({ since, until }) => items.slice(firstFrom(since), firstFrom(until)));
}
