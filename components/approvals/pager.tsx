import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import { Button } from "@/components/ui/button";

interface PagerProps {
  /** Says what is too long, as in "This value is long." */
  warning: string;
  index: number;
  count: number;
  onChange(index: number): void;
}

/** Says that only one part of something is shown, and moves between the parts. Nothing if there is just one. */
export function Pager({ warning, index, count, onChange }: PagerProps) {
  if (count <= 1) return null;
  const moves = [
    { label: "First part", Icon: ChevronFirst, to: 0 },
    { label: "Previous part", Icon: ChevronLeft, to: Math.max(index - 1, 0) },
    { label: "Next part", Icon: ChevronRight, to: Math.min(index + 1, count - 1) },
    { label: "Last part", Icon: ChevronLast, to: count - 1 },
  ];
  return (
    <div className="mb-1.5 flex flex-wrap items-center justify-between gap-x-3 rounded-md bg-warning-soft px-2 font-sans text-warning text-xs">
      <span aria-live="polite" className="py-1.5 font-medium">
        {warning} Showing part {(index + 1).toLocaleString("en")} of {count.toLocaleString("en")}.
      </span>
      <span className="flex">
        {moves.map(({ label, Icon, to }) => (
          <Button
            key={label}
            variant="ghost"
            size="icon"
            aria-label={label}
            title={label}
            onClick={() => onChange(to)}
          >
            <Icon aria-hidden />
          </Button>
        ))}
      </span>
    </div>
  );
}
