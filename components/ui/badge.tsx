import type { ComponentProps } from "react";
import { cn } from "./cn";

export const toneClasses = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};

export type Tone = keyof typeof toneClasses;

type BadgeProps = ComponentProps<"span"> & { tone?: Tone };

export function Badge({ tone = "neutral", className, ...props }: BadgeProps) {
  return (
    <span
      {...props}
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1.5 whitespace-nowrap rounded px-1.5 align-middle font-medium font-sans text-xs [&_svg]:size-3",
        toneClasses[tone],
        className,
      )}
    />
  );
}

/** For a state that changes over time. A fixed property, such as a role or an effect, is a plain `Badge`. */
export function StatusBadge({ children, className, ...props }: BadgeProps) {
  return (
    <Badge {...props} className={cn("rounded-full px-2", className)}>
      <span aria-hidden className="size-1.5 rounded-full bg-current" />
      {children}
    </Badge>
  );
}
