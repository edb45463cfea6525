import { SECOND } from "@/lib/core/clock";
import { RuleFailure } from "./failure";

/** Gives a date whose UTC fields are what a zone's clocks show at that moment. */
export type WallClock = (moment: Date) => Date;

const DAY = 86_400 * SECOND;
const OFFSET = /([+-])(\d\d):([0-5]\d)(?::(\d\d))?/;

/** CEL's parts of a timestamp, each read from a `WallClock`'s date. */
export const TIME_PARTS: Record<string, (wall: Date) => number> = {
  getFullYear: (wall) => wall.getUTCFullYear(),
  getMonth: (wall) => wall.getUTCMonth(),
  getDayOfYear: (wall) => Math.floor((wall.getTime() - Date.UTC(wall.getUTCFullYear(), 0)) / DAY),
  getDayOfMonth: (wall) => wall.getUTCDate() - 1,
  getDate: (wall) => wall.getUTCDate(),
  getDayOfWeek: (wall) => wall.getUTCDay(),
  getHours: (wall) => wall.getUTCHours(),
  getMinutes: (wall) => wall.getUTCMinutes(),
  getSeconds: (wall) => wall.getUTCSeconds(),
};

/** `zone` is a name such as `Asia/Seoul`, or an offset such as `+09:00`. The machine's own zone plays no part. */
export function wallClockOf(zone: string): WallClock {
  if (OFFSET.exec(zone)?.[0] === zone) return (moment) => shift(moment, zone);
  try {
    const offsets = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    return (moment) => shift(moment, offsets.format(moment));
  } catch {
    throw new RuleFailure("bad_zone", "Not a time zone such as 'Europe/Paris' or '+01:00'.");
  }
}

/** By the offset that the text holds. UTC itself is written without one. */
function shift(moment: Date, text: string): Date {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(text) ?? [];
  const offset = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * SECOND;
  return new Date(moment.getTime() + (sign === "-" ? -offset : offset));
}
