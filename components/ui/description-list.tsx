import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function DescriptionList({ className, ...props }: ComponentProps<"dl">) {
  return (
    <dl
      {...props}
      className={cn("grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-6 gap-y-2", className)}
    />
  );
}

export function Description({ term, children }: { term: ReactNode; children: ReactNode }) {
  return (
    <>
      <dt className="wrap-break-word min-w-0 text-muted">{term}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
