import fc from "fast-check";
import { expect, test } from "vitest";
import { Calendar } from "./calendar";

const last = (zone, count, unit, now) =>
  new Calendar(zone)
    .last(count, unit, Date.parse(now))
    .map(({ label, since, until }) => [
      label,
      new Date(since).toISOString().slice(0, 16),
      (until - since) / 3_600_000,
    ]);

test.each([
  ["Asia/Kolkata", "2030-03-12T18:29:59Z", ["2030-03-12", "2030-03-11T18:30", 24]],
  ["Asia/Kathmandu", "2030-03-12T18:15:00Z", ["2030-03-13", "2030-03-12T18:15", 24]],
  ["America/St_Johns", "2030-01-10T03:00:00Z", ["2030-01-09", "2030-01-09T03:30", 24]],
  ["America/New_York", "2030-03-10T12:00:00Z", ["2030-03-10", "2030-03-10T05:00", 23]],
  ["America/New_York", "2030-11-03T12:00:00Z", ["2030-11-03", "2030-11-03T04:00", 25]],
  ["Australia/Lord_Howe", "2024-10-06T05:00:00Z", ["2024-10-06", "2024-10-05T13:30", 23.5]],
  // Its clocks went from 23:59 to 01:00, so that day had no midnight.
  ["America/Sao_Paulo", "2018-11-04T12:00:00Z", ["2018-11-04", "2018-11-04T03:00", 23]],
])("the day in %s at %s", (zone, now, day) => {
  expect(last(zone, 1, "day", now)).toEqual([day]);
});

test("weeks begin at midnight on Monday", () => {
  expect(last("America/New_York", 2, "week", "2030-03-11T04:00:00Z")).toEqual([
    ["2030-03-04", "2030-03-04T05:00", 167],
    ["2030-03-11", "2030-03-11T04:00", 168],
  ]);
});

test("an hour that the clocks repeat is two periods", () => {
  expect(last("America/New_York", 2, "hour", "2030-11-03T06:30:00Z")).toEqual([
    ["2030-11-03 01:00", "2030-11-03T05:00", 1],
    ["2030-11-03 01:00", "2030-11-03T06:00", 1],
  ]);
});

test("in any zone, a day holds exactly the moments that have its date", () => {
  const zones = fc.constantFrom(...Intl.supportedValuesOf("timeZone"));
  const moments = fc.integer({ min: Date.parse("2024-01-01"), max: Date.parse("2031-01-01") });
  const holds = fc.property(zones, moments, (timeZone, now) => {
    const dateOf = new Intl.DateTimeFormat("sv", { timeZone }).format;
    for (const { label, since, until } of new Calendar(timeZone).last(30, "day", now)) {
      expect([dateOf(since), dateOf(until - 1)]).toEqual([label, label]);
      expect(dateOf(until)).not.toBe(label);
    }
  });
  fc.assert(holds, { seed: 8, numRuns: 60 });
});
