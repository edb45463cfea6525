import type { ReactNode } from "react";
import { Mark } from "./mark";

interface DoorstepProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of the pages that are seen before signing in. */
export function Doorstep({ title, description, footer, children }: DoorstepProps) {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-6 px-4 pt-[14dvh] pb-10">
      <header className="flex flex-col items-center gap-1 text-center">
        <Mark size={36} />
        <h1 className="mt-3 font-semibold text-xl tracking-tight">{title}</h1>
        {description && <p className="wrap-anywhere text-balance text-muted">{description}</p>}
      </header>
      {children && <div className="rounded-xl border bg-surface p-6 shadow-xs">{children}</div>}
      {footer && <p className="text-balance text-center text-muted text-xs leading-5">{footer}</p>}
    </main>
  );
}
