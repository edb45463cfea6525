import type { ReactNode } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy-button";
import { VisibleText } from "./visible-text";

export function Code({ children }: { children: ReactNode }) {
  return <code className="wrap-anywhere rounded bg-hover px-1 py-px font-mono text-xs">{children}</code>;
}

/** Safe for untrusted text. `label` is a noun, as in "token", which also names the copy button. */
export function CodeBlock({ text, label, className }: { text: string; label: string; className?: string }) {
  return (
    <div className="relative min-w-0 rounded-md border bg-subtle">
      <section
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className={cn("max-h-96 overflow-y-auto rounded-md py-2 pr-10 pl-3", className)}
      >
        <pre className="font-mono text-xs leading-5">
          <VisibleText text={text} multiline />
        </pre>
      </section>
      <CopyButton text={text} label={`Copy ${label}`} className="absolute top-1 right-1" />
    </div>
  );
}
