"use client";

import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";
import { Link } from "./link";
import { useHydrated } from "./use-hydrated";

const variants = {
  primary: "bg-ink text-on-ink hover:bg-ink/85",
  secondary: "border-line-strong bg-surface hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink",
  danger: "border-danger/35 bg-danger-soft text-danger hover:border-danger",
};

const sizes = {
  sm: "h-7 px-2 text-xs",
  md: "h-8 px-3",
  /** Needs an `aria-label`. */
  icon: "size-7",
};

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  className?: string;
}

function buttonClass({ variant = "secondary", size = "md", className }: Look): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border border-transparent font-medium [&_svg]:size-3.5 [&_svg]:shrink-0",
    variants[variant],
    sizes[size],
    className,
  );
}

export type ButtonProps = ComponentProps<"button"> & Look & { pending?: boolean };

/** It is disabled until the page is interactive, so that no click is lost and no form is sent bare. */
export function Button({ variant, size, className, pending, disabled, children, ...props }: ButtonProps) {
  const hydrated = useHydrated();
  return (
    <button
      type="button"
      {...props}
      disabled={disabled || !hydrated}
      // A pending button keeps the keyboard's focus, which a disabled one would drop.
      aria-disabled={pending || undefined}
      onClick={pending ? (event) => event.preventDefault() : props.onClick}
      className={buttonClass({ variant, size, className: cn(disabled && "opacity-50", className) })}
    >
      {pending && <LoaderCircle aria-hidden className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look) {
  return <Link {...props} className={buttonClass({ variant, size, className })} />;
}
