// Browser code may import this file.

export const ranges = {
  "24h": { label: "Last 24 hours", count: 24, unit: "hour" },
  "7d": { label: "Last 7 days", count: 7, unit: "day" },
  "30d": { label: "Last 30 days", count: 30, unit: "day" },
  "90d": { label: "Last 90 days", count: 90, unit: "day" },
} as const;

export type Range = keyof typeof ranges;

/** The ranges that each dashboard offers. The first is its default. */
export const rangesOf = {
  overview: ["7d", "24h", "30d", "90d"],
  growth: ["30d", "7d", "90d"],
  fatigue: ["30d", "24h", "7d", "90d"],
} as const satisfies Record<string, Range[]>;

export type Dashboard = keyof typeof rangesOf;

/** The browser puts its time zone here, so that the server can draw days as the viewer has them. */
export const ZONE_COOKIE = "gatehouse-zone";
