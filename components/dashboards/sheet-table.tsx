"use client";

import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { recordsBehind, type Sheet } from "@/lib/insights/dashboards/sheet";
import { SMALL_SAMPLE } from "@/lib/insights/dashboards/statistics";
import { formatValue, smallSample } from "./format";

interface SheetTableProps {
  title: string;
  sheet: Sheet;
  /** The keys of the columns to show. By default all. */
  only?: string[];
  /** Shades each cell by its size. */
  shaded?: boolean;
}

/** Each figure is a link to its records. */
export function SheetTable({ title, sheet, only, shaded }: SheetTableProps) {
  const columns = sheet.columns.filter(({ key }) => only?.includes(key) ?? true);
  const most = Math.max(1, ...sheet.rows.map(({ values }) => Math.max(...Object.values(values).map(Number))));
  const shade = (value: number) =>
    `color-mix(in oklab, var(--color-chart-blue) ${Math.round((45 * value) / most)}%, transparent)`;
  return (
    <div className="flex flex-col gap-2">
      <div className="relative max-h-96 overflow-auto">
        <table aria-label={title} className="w-full whitespace-nowrap text-right tabular-nums">
          <thead className="sticky top-0 bg-surface text-muted text-xs">
            <tr className="h-8">
              <th scope="col" className="pr-3 text-left font-medium">
                {sheet.heading}
              </th>
              {columns.map(({ key, label }) => (
                <th
                  key={key}
                  scope="col"
                  className={cn("font-medium", shaded ? "min-w-7 text-center" : "pl-4")}
                >
                  {shaded ? label.slice(0, 2) : label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sheet.rows.map((row) => (
              <tr key={recordsBehind(sheet, row)} className="h-9 border-t">
                <th scope="row" className="max-w-48 truncate pr-3 text-left font-medium">
                  <Link href={recordsBehind(sheet, row)} className="hover:underline">
                    {row.label}
                  </Link>
                </th>
                {columns.map((column) => {
                  const value = row.values[column.key];
                  return (
                    <td
                      key={column.key}
                      className={shaded ? "text-center text-xs" : "pl-4"}
                      style={shaded && value ? { background: shade(value) } : undefined}
                    >
                      {value ? (
                        <Link
                          href={recordsBehind(sheet, row, column)}
                          className="hover:text-accent hover:underline"
                        >
                          {formatValue(value, column.unit)}
                        </Link>
                      ) : (
                        <span className={shaded ? "sr-only" : "text-muted"}>
                          {formatValue(value, column.unit)}
                        </span>
                      )}
                      {smallSample(row, column) && (
                        <abbr
                          title={`Small sample: ${smallSample(row, column)}`}
                          className="text-warning no-underline"
                        >
                          *
                        </abbr>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {sheet.rows.some((row) => columns.some((column) => smallSample(row, column))) && (
        <p className="text-muted text-xs">* Small sample: fewer than {SMALL_SAMPLE} cases.</p>
      )}
    </div>
  );
}
