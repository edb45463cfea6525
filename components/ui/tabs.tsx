import { cn } from "./cn";
import { Link } from "./link";

export interface Tab {
  label: string;
  href: string;
  current: boolean;
  count?: number;
}

/** Each tab is a link, so the choice lives in the URL. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav
      aria-label={label}
      className="flex shrink-0 flex-wrap gap-x-5 shadow-[inset_0_-1px_var(--color-line)]"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.current ? "page" : undefined}
          className={cn(
            "flex h-9 shrink-0 items-center gap-1.5 border-b-2 font-medium -outline-offset-2",
            tab.current ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {tab.label}
          {tab.count !== undefined && (
            <span className="rounded-full bg-hover px-1.5 text-muted text-xs tabular-nums">{tab.count}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}
