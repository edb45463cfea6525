import { FlaskConical } from "lucide-react";
import { Link } from "@/components/ui/link";
import { COMPANY } from "@/lib/demo/demo";

/** As tall as `--banner`, by which the shell moves down. */
export function DemoBanner() {
  return (
    <aside
      aria-label="Demo"
      className="sticky top-0 z-30 flex h-(--banner) items-center justify-center gap-2 border-warning/30 border-b bg-warning-soft px-3 text-warning text-xs"
    >
      <FlaskConical aria-hidden className="size-3.5 shrink-0" />
      <p className="truncate">
        <strong className="font-semibold">Demo workspace.</strong>
        <span className="max-sm:hidden"> {COMPANY}, its customers and its agents are invented.</span>
      </p>
      <Link href="/demo" className="shrink-0 font-medium underline underline-offset-2">
        Company chat and guide
      </Link>
    </aside>
  );
}
