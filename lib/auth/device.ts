// In each list the first match wins, since browsers name their ancestors too.
const browsers = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const systems = {
  iPhone: "iOS",
  iPad: "iOS",
  Android: "Android",
  CrOS: "ChromeOS",
  Windows: "Windows",
  Macintosh: "macOS",
  Linux: "Linux",
};

/** Helps people tell their sessions apart. Nothing of the header itself is kept. */
export function describeDevice(userAgent: string): string {
  const firstIn = (names: Record<string, string>) =>
    Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1];
  const browser = firstIn(browsers) ?? "Unknown browser";
  const system = firstIn(systems);
  return system ? `${browser} on ${system}` : browser;
}
