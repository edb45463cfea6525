const DURATION = /^(?=\d)(?:(\d+) ?d ?)?(?:(\d+) ?h ?)?(?:(\d+) ?m ?)?(?:(\d+) ?s?)?$/i;

/** Reads a time such as `45s`, `1h30m`, `7d` or `0` as seconds. Undefined for anything else. */
export function secondsIn(text: string): number | undefined {
  const parts = DURATION.exec(text.trim());
  if (!parts) return undefined;
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = parts;
  return Number(days) * 86_400 + Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}
