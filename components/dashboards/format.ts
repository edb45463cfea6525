import { HOUR, MINUTE, SECOND } from "@/lib/core/clock";
import type { Column, Row, Unit } from "@/lib/insights/dashboards/sheet";
import { SMALL_SAMPLE } from "@/lib/insights/dashboards/statistics";

const formats = {
  count: new Intl.NumberFormat("en"),
  change: new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumFractionDigits: 1 }),
  decimal: new Intl.NumberFormat("en", { maximumFractionDigits: 1 }),
  share: new Intl.NumberFormat("en", { style: "percent" }),
  compact: new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }),
};

const TIME_UNITS = [
  [HOUR, "h"],
  [MINUTE, "min"],
  [SECOND, "s"],
] as const;

export function formatValue(value: number | null | undefined, unit: Unit = "count"): string {
  if (value === null || value === undefined) return "–";
  if (unit !== "ms") return formats[unit].format(value).replace("-", "−");

  const [length, name] = TIME_UNITS.find(([length]) => value >= length) ?? [1, "ms"];
  const amount = value / length;
  return `${amount < 10 ? Number(amount.toPrecision(2)) : Math.round(amount)}\u00a0${name}`;
}

export function formatTick(value: number, unit: Unit): string {
  if (value === 0) return "0";
  return Math.abs(value) >= 1000 && unit !== "ms" ? formats.compact.format(value) : formatValue(value, unit);
}

const dayFormat = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** "Jan 31" for a day, and "09:00" for an hour. Any other label stays as it is. */
export function shortLabel(label: string): string {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d))?$/.exec(label) ?? [];
  const date = Date.parse(day ?? "");
  return time ?? (Number.isNaN(date) ? label : dayFormat.format(date));
}

/** How many cases a figure rests on, if that is too few to go by. */
export function smallSample(
  { values }: Pick<Row, "values">,
  { sample }: Pick<Column, "sample">,
): number | undefined {
  const cases = sample ? values[sample] : undefined;
  return cases && cases < SMALL_SAMPLE ? cases : undefined;
}
