import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Pagination } from "@/components/ui/pagination";
import type { Page } from "@/lib/core/page";
import { countOf } from "../labels";

interface ToolResultsProps {
  found: Page<unknown> & { total: number };
  /** The same page without filters. */
  unfiltered: string;
  children: ReactNode;
}

export function ToolResults({ found, unfiltered, children }: ToolResultsProps) {
  if (found.items.length === 0) {
    return (
      <EmptyState
        icon={SearchX}
        title="No tool matches"
        action={<ButtonLink href={unfiltered}>Clear the filters</ButtonLink>}
      />
    );
  }
  return (
    <>
      {children}
      <div className="flex items-center justify-between">
        <p className="text-muted">{countOf(found.total, "result")}</p>
        <Pagination next={found.next} />
      </div>
    </>
  );
}
