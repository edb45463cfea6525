import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ExactTimes } from "@/components/traces/exact-times";
import { EmptyState } from "@/components/ui/empty-state";
import { type Filter, FilterBar } from "@/components/ui/filter-bar";
import { Pagination } from "@/components/ui/pagination";
import { Table } from "@/components/ui/table";

interface RecordListProps {
  label: string;
  head: ReactNode;
  next: string | null;
  children: ReactNode[];
}

/** One page of the records behind a figure. */
export function RecordList({ label, head, next, children }: RecordListProps) {
  return (
    <>
      {children.length > 0 ? (
        <Table label={label} head={head}>
          {children}
        </Table>
      ) : (
        <EmptyState icon={SearchX} title="Nothing matches">
          Clear a filter, or choose a longer time.
        </EmptyState>
      )}
      <Pagination next={next} />
    </>
  );
}

export function FiltersWithTimes({ filters }: { filters: Filter[] }) {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <FilterBar filters={filters} />
      <ExactTimes />
    </div>
  );
}
