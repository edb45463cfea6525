const UNITS = [
  [86_400, "day"],
  [3600, "hour"],
  [60, "minute"],
  [1, "second"],
] as const;

/** The times, in seconds, for which the console offers to grant a tool. */
export const GRANT_DURATIONS = [3600, 86_400, 7 * 86_400, 30 * 86_400, 90 * 86_400];

export function spellDuration(seconds: number): string {
  const [size, unit] = UNITS.find(([size]) => seconds % size === 0) ?? UNITS[3];
  return `${seconds / size} ${unit}${seconds === size ? "" : "s"}`;
}
