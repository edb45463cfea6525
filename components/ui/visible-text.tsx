import { nameCodePoints, splitHidden } from "@/lib/core/hidden-characters";
import { cn } from "./cn";

/** Past this many parts, hidden characters are named in plain text, so that no payload can swamp the page. */
const MOST_MARKED_PARTS = 2000;

interface VisibleTextProps {
  text: string;
  /** Keeps line breaks and spacing, and wraps. Otherwise a line break is shown as its code point. */
  multiline?: boolean;
  className?: string;
}

/** Shows text from an agent or a source as it really is: whatever is invisible or reorders text is named instead. */
export function VisibleText({ text, multiline = false, className }: VisibleTextProps) {
  const parts = splitHidden(text, multiline);
  const unmarked = parts
    .slice(MOST_MARKED_PARTS)
    .map((part) => (part.hidden ? `⟦${nameCodePoints(part.text)}⟧` : part.text));
  return (
    <bdi dir="ltr" className={cn(multiline && "wrap-anywhere whitespace-pre-wrap", className)}>
      {parts.slice(0, MOST_MARKED_PARTS).map((part) =>
        part.hidden ? (
          <mark
            key={part.at}
            title="Hidden character"
            className="mx-px rounded-sm bg-warning-soft px-0.5 font-mono text-[0.85em] text-warning ring-1 ring-warning/40"
          >
            {nameCodePoints(part.text)}
          </mark>
        ) : (
          part.text
        ),
      )}
      {unmarked.join("")}
    </bdi>
  );
}
