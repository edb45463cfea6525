import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolReview } from "@/lib/catalog/tool-review-view";
import { DoubtfulRead } from "./doubtful-read";

const GAPS_SHOWN = 5;

export function ToolNotices({ tool }: { tool: ToolReview }) {
  const { status, gaps, withheldReason } = tool;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {withheldReason && (
        <Notice
          tone="danger"
          title={`Withheld from agents until ${tool.offeredDefinition ? "its source puts this right" : "its overlay is corrected"}`}
        >
          <VisibleText text={withheldReason} />
        </Notice>
      )}
      {status === "missing" && (
        <Notice>Its source no longer offers it. If it comes back unchanged, it works again.</Notice>
      )}
      {!withheldReason && gaps.length > 0 && (
        <Notice tone="warning" title="Part of its schema is faulty. A call that uses that part is denied.">
          {gaps.slice(0, GAPS_SHOWN).map((gap) => (
            <p key={gap}>
              <VisibleText text={gap} />
            </p>
          ))}
          {gaps.length > GAPS_SHOWN && <p>And {gaps.length - GAPS_SHOWN} more.</p>}
        </Notice>
      )}
      <DoubtfulRead tool={tool} />
    </div>
  );
}
