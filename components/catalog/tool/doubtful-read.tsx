import { Notice } from "@/components/ui/notice";
import type { ToolView } from "@/lib/catalog/tool-views";

/** Warns of a tool that counts as a read, or would once accepted, but does not look like one. */
export function DoubtfulRead({ tool: { effect, offeredEffect, suggestion } }: { tool: ToolView }) {
  if ((offeredEffect ?? effect) !== "read" || !suggestion) return null;
  return (
    <Notice tone="warning">
      It {offeredEffect ? "would count" : "counts"} as a read, but may not be one. {suggestion.reason}.
    </Notice>
  );
}
