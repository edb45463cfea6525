import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

interface PanelProps {
  title: string;
  description: string;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, description, actions, className, children }: PanelProps) {
  return (
    <section
      aria-label={title}
      className={cn("flex min-w-0 flex-col gap-3 rounded-lg border p-4", className)}
    >
      <div>
        <div className="flex items-center justify-between gap-3">
          <h2 className="font-semibold">{title}</h2>
          <div className="-my-1 -mr-2 flex shrink-0">{actions}</div>
        </div>
        <p className="mt-0.5 text-muted text-xs">{description}</p>
      </div>
      {children}
    </section>
  );
}

export function Panels({ children }: { children: ReactNode }) {
  return <div className="grid gap-4 lg:grid-cols-2">{children}</div>;
}
