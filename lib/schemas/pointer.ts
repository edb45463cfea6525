/** A member's name or an item's index. */
export type Step = string | number;

/** Extends a JSON Pointer. */
export function appendStep(pointer: string, step: Step): string {
  return `${pointer}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function stepsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
