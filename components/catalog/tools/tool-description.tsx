import { VisibleText } from "@/components/ui/visible-text";

const MORE_THAN_A_ROW = 240;

/** The start of a description, on one line. */
export function ToolDescription({ text }: { text: string | null }) {
  if (!text) return null;
  const start = text.slice(0, MORE_THAN_A_ROW).replace(/[ \t\r\n]+/g, " ");
  return (
    <div className="truncate text-muted text-xs">
      <VisibleText text={start} />
    </div>
  );
}
