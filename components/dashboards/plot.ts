export type Hue = "blue" | "green" | "amber" | "red" | "violet" | "teal" | "grey" | "ink";

export const HUES: Hue[] = ["blue", "amber", "teal", "violet", "green", "grey"];

/** How a sheet is drawn. Bars and areas stack, but for `pairs`, which stand side by side. */
export interface Plot {
  shape: "bars" | "pairs" | "rows" | "lines" | "areas";
  /** The columns to draw, by key. They share one axis, so they share a unit. */
  series: Record<string, Hue>;
  /** One of them that is drawn as a line over the others. */
  line?: string;
}

export function colorOf(hue: Hue | undefined): string {
  return hue === "ink" ? "var(--color-ink)" : `var(--color-chart-${hue})`;
}
