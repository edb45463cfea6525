"use client";

import { useMemo, useState } from "react";
import { VisibleText } from "@/components/ui/visible-text";
import { splitHidden } from "@/lib/core/hidden-characters";
import { splitIntoParts } from "./argument-text";
import { Pager } from "./pager";

/** Untrusted text of any length, a part at a time. It has no box that scrolls, in which lines could go unseen. */
export function LongText({ text, quoted }: { text: string; quoted?: boolean }) {
  const [index, setIndex] = useState(0);
  const { parts, hasHidden } = useMemo(() => {
    const parts = splitIntoParts(text);
    return { parts, hasHidden: parts.some((part) => splitHidden(part, true).some(({ hidden }) => hidden)) };
  }, [text]);

  const warning = hasHidden ? "This is long, and holds hidden characters." : "This is long.";
  const quote = quoted && <span className="select-none text-accent">"</span>;
  return (
    <div className="min-w-0">
      <Pager warning={warning} index={index} count={parts.length} onChange={setIndex} />
      {/* Clipped, so that stacked accents cannot draw over the rest of the card. */}
      <div className="overflow-hidden">
        {index === 0 ? quote : "…"}
        <VisibleText text={parts[index] ?? ""} multiline className="whitespace-break-spaces" />
        {index === parts.length - 1 ? quote : "…"}
      </div>
    </div>
  );
}
