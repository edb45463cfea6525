"use client";

import { ChartColumn, Download, Table2 } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import type { Sheet } from "@/lib/insights/dashboards/sheet";
import { Legend } from "./legend";
import { Panel } from "./panel";
import type { Plot } from "./plot";
import { SheetTable } from "./sheet-table";

/** A chart needs its width, so the server would only spend time on it. */
const Chart = dynamic(() => import("./chart"), { ssr: false });

interface FigureProps {
  title: string;
  description: string;
  sheet: Sheet;
  /** The address of its CSV file. */
  csv: string;
  /** Without one, it is only a table. */
  plot?: Plot;
  table?: { only?: string[]; shaded?: boolean };
  /** What to say when every value is zero. */
  empty: string;
  wide?: boolean;
  children?: ReactNode;
}

export function Figure({ title, description, sheet, csv, plot, table, empty, wide, children }: FigureProps) {
  const [showsTable, setShowsTable] = useState(false);
  const keys = plot ? Object.keys(plot.series) : sheet.columns.map(({ key }) => key);
  const isEmpty = !sheet.rows.some(({ values }) => keys.some((key) => values[key]));

  const actions = !isEmpty && (
    <>
      {plot && (
        <Button
          variant="ghost"
          size="sm"
          aria-label={`${title} as a ${showsTable ? "chart" : "table"}`}
          onClick={() => setShowsTable(!showsTable)}
        >
          {showsTable ? <ChartColumn aria-hidden /> : <Table2 aria-hidden />}
          <span className="max-sm:hidden">{showsTable ? "Chart" : "Table"}</span>
        </Button>
      )}
      <a
        href={csv}
        download
        aria-label={`${title} as CSV`}
        className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-muted text-xs hover:bg-hover hover:text-ink"
      >
        <Download aria-hidden className="size-3.5" />
        <span className="max-sm:hidden">CSV</span>
      </a>
    </>
  );
  return (
    <Panel title={title} description={description} actions={actions} className={cn(wide && "lg:col-span-2")}>
      {isEmpty ? (
        <p className="flex min-h-24 flex-1 items-center justify-center text-balance rounded-md bg-subtle px-6 text-center text-muted">
          {empty}
        </p>
      ) : plot && !showsTable ? (
        <div className="mt-auto flex flex-col gap-1">
          <div className={wide ? "h-60" : "h-52"}>
            <Chart title={title} sheet={sheet} plot={plot} />
          </div>
          <Legend sheet={sheet} plot={plot} />
        </div>
      ) : (
        <SheetTable title={title} sheet={sheet} {...table} />
      )}
      {children}
    </Panel>
  );
}
