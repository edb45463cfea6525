import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { toneClasses } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";

interface EnforcementLineProps {
  isEnforced: boolean;
  title?: string;
  className?: string;
  children: ReactNode;
}

/** Whether what is shown is also all that can happen. */
export function EnforcementLine({ isEnforced, title, className, children }: EnforcementLineProps) {
  const Icon = isEnforced ? ShieldCheck : ShieldOff;
  return (
    <p
      className={cn(
        "flex gap-2 px-3 py-2",
        isEnforced ? "bg-subtle text-muted" : toneClasses.warning,
        className,
      )}
    >
      <Icon aria-hidden className={cn("mt-0.5 size-4 shrink-0", isEnforced && "text-success")} />
      <span className="wrap-anywhere min-w-0">
        <strong className={cn("font-medium", isEnforced && "text-success")}>
          {title ?? (isEnforced ? "Enforced" : "Not enforced")}.
        </strong>{" "}
        {children}
      </span>
    </p>
  );
}
