// Browser code may import this file.

export const VERDICTS = ["allow", "warn", "mask", "hold", "deny"] as const;

/** What a call can count towards. */
export const FIGURES = [...VERDICTS, "masked", "stopped"] as const;
export type Figure = (typeof FIGURES)[number];

export const figureLabels: Record<Figure, string> = {
  allow: "Allowed",
  warn: "Warned",
  mask: "Arguments masked",
  hold: "Held",
  deny: "Denied",
  masked: "Values masked",
  stopped: "Flows stopped",
};

/** In minutes, the longest first. A local day is made of about twelve stretches, whatever its zone. */
export const STRETCHES = [360, 60, 15];

export const ALL_AGENTS = "*";
