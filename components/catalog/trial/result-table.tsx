// biome-ignore-all lint/suspicious/noArrayIndexKey: rows and columns have no identity but their place
import { VisibleText } from "@/components/ui/visible-text";
import type { ShownTable } from "@/lib/trial/shown-outcome";
import { countOf } from "../labels";

/** It scrolls within its frame, since a result's columns cannot be chosen to fit. */
export function ResultTable({ table, isCut }: { table: ShownTable; isCut?: boolean }) {
  const { columns, rows, totalRows, totalColumns } = table;
  return (
    <>
      <section
        aria-label="Rows"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="max-h-80 overflow-auto rounded-md border"
      >
        <table className="w-full whitespace-nowrap text-left font-mono text-xs">
          <thead className="sticky top-0 bg-subtle text-muted">
            <tr>
              {columns.map((name, column) => (
                <th key={column} scope="col" className="h-7 px-2.5 font-medium">
                  <VisibleText text={name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, row) => (
              <tr key={row} className="border-t">
                {cells.map((cell, column) => (
                  <td key={column} className="h-7 px-2.5">
                    {cell === null ? <i className="text-muted">null</i> : <VisibleText text={cell} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <p className="text-muted text-xs">
        {rows.length < totalRows && `The first ${rows.length} of `}
        {countOf(totalRows, "row")}
        {isCut && " before the cut"}.
        {columns.length < totalColumns && ` The first ${columns.length} of ${totalColumns} columns.`}
      </p>
    </>
  );
}
