import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** The next step. */
  action?: ReactNode;
  /** Use `h1` when it is the whole page. */
  heading?: "h1" | "h2";
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  action,
  heading: Heading = "h2",
  children,
}: EmptyStateProps) {
  return (
    <div className="flex flex-col items-center rounded-lg border border-line-strong border-dashed px-6 py-14 text-center">
      <span className="mb-3 rounded-lg border bg-subtle p-2.5 text-muted">
        <Icon aria-hidden className="size-5" strokeWidth={1.5} />
      </span>
      <Heading className="font-semibold">{title}</Heading>
      {children && <p className="wrap-anywhere mt-1 max-w-sm text-balance text-muted">{children}</p>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
