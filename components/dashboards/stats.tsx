import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { SMALL_SAMPLE } from "@/lib/insights/dashboards/statistics";

export function Stats({ children }: { children: ReactNode }) {
  return (
    <ul
      aria-label="Totals"
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line lg:grid-cols-4"
    >
      {children}
    </ul>
  );
}

interface StatProps {
  label: string;
  value: string;
  note: string;
  /** The records behind it. */
  href: string;
  /** How many cases it rests on. */
  sample?: number;
}

export function Stat({ label, value, note, href, sample }: StatProps) {
  return (
    <li className="bg-surface">
      <Link href={href} className="flex h-full flex-col gap-0.5 p-4 -outline-offset-2 hover:bg-subtle">
        <span className="font-medium text-muted text-xs">{label}</span>
        <span className="flex flex-wrap items-center gap-x-2">
          <span className="font-semibold text-2xl tabular-nums tracking-tight">{value}</span>
          {!!sample && sample < SMALL_SAMPLE && <Badge tone="warning">Small sample</Badge>}
        </span>
        <span className="text-muted text-xs">{note}</span>
      </Link>
    </li>
  );
}
