import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

interface PageHeaderProps {
  title: ReactNode;
  /** Badges beside the title. */
  status?: ReactNode;
  description?: ReactNode;
  back?: { label: string; href: string };
  actions?: ReactNode;
}

/** The shell spaces a page's top-level children evenly, so a page is a fragment that starts with this. */
export function PageHeader({ title, status, description, back, actions }: PageHeaderProps) {
  return (
    <header className="flex flex-col gap-2">
      {back && (
        <Link href={back.href} className="-ml-1 flex w-fit items-center gap-0.5 text-muted hover:text-ink">
          <ChevronLeft aria-hidden className="size-3.5" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex min-h-8 flex-wrap items-center gap-x-2.5">
            <h1 className="wrap-anywhere min-w-0 font-semibold text-lg tracking-tight">{title}</h1>
            {status}
          </div>
          {description && <p className="wrap-anywhere max-w-3xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}
