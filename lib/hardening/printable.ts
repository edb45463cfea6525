import { nameCodePoints, splitHidden } from "@/lib/core/hidden-characters";

/** A cloned project's files may hold escape codes, which would rewrite what a terminal shows. */
export function printable(text: string): string {
  return splitHidden(text, true)
    .map((part) => (part.hidden ? `<${nameCodePoints(part.text)}>` : part.text))
    .join("");
}
