import { CornerDownRight, Zap } from "lucide-react";
import { countOf } from "@/components/catalog/labels";
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";
import type { ReachedTable, SqlPreview, TableName } from "@/lib/connectors/preview";
import { SampleRows } from "./sample-rows";

const fates: Record<SqlPreview["action"], { word: string; colour: string }> = {
  delete: { word: "to delete", colour: "text-danger" },
  update: { word: "to change", colour: "text-warning" },
  insert: { word: "to add", colour: "text-success" },
  upsert: { word: "to add or change", colour: "text-warning" },
  other: { word: "affected", colour: "text-danger" },
};

const reachedFates: Record<ReachedTable["action"], string> = {
  delete: "to delete",
  update: "to change",
  "set null": "to set to null",
  "set default": "to set to the default",
};

export function SqlEffect({ effect }: { effect: SqlPreview }) {
  const { target, samples, reached, triggers } = effect;
  return (
    <>
      {target && <Extent effect={effect} target={target} />}
      {samples.length > 0 && <SampleRows effect={effect} />}
      {reached.length + triggers.length > 0 && (
        <ul
          aria-label="What else it sets off"
          className="flex flex-col gap-1 px-3 py-2 *:flex *:gap-2 [&_svg]:mt-0.5 [&_svg]:size-4 [&_svg]:shrink-0"
        >
          {reached.map((table) => (
            <li key={`${table.schema} ${table.table} ${table.action}`}>
              <CornerDownRight aria-hidden className="text-muted" />
              <span className="wrap-anywhere min-w-0">
                <strong className={cn("font-medium", table.action === "delete" && "text-danger")}>
                  {table.rows === undefined ? "Uncounted rows" : countOf(table.rows, "row")}{" "}
                  {reachedFates[table.action]}
                </strong>{" "}
                in <Table name={table} />, through a foreign key
              </span>
            </li>
          ))}
          {triggers.map(({ kind, name, table }) => (
            <li key={`${kind} ${table} ${name}`}>
              <Zap aria-hidden className="text-warning" />
              <span className="wrap-anywhere min-w-0">
                The {kind} <VisibleText text={name} className="font-mono text-xs" /> on{" "}
                <VisibleText text={table} className="font-mono text-xs" /> may fire. What it does is not
                previewed.
              </span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** How much of its table the statement touches. */
function Extent({ effect: { action, rows, tableRows }, target }: { effect: SqlPreview; target: TableName }) {
  const { word, colour } = fates[action];
  const size = tableRows && `${tableRows.estimated ? "about " : ""}${countOf(tableRows.count, "row")}`;
  const takesAShare = action === "delete" || action === "update";
  const share = takesAShare && rows && tableRows?.count ? Math.min(1, rows / tableRows.count) : undefined;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-3 py-2.5">
      <p className="wrap-anywhere min-w-0">
        {rows !== undefined && (
          <>
            <strong className={cn("font-semibold text-base", rows > 0 && colour)}>
              {countOf(rows, "row")} {word}
            </strong>{" "}
            in{" "}
          </>
        )}
        <Table name={target} />
        {size && <span className="text-muted">, which has {size}</span>}
      </p>
      {share !== undefined && (
        <div className="flex items-center gap-2 text-muted text-xs tabular-nums">
          <span aria-hidden className="h-1.5 w-28 overflow-hidden rounded-full bg-hover">
            <span
              className={cn("block h-full min-w-0.5 bg-current", colour)}
              style={{ width: `${share * 100}%` }}
            />
          </span>
          {share < 0.01 ? "under 1" : Math.floor(share * 100)}%
        </div>
      )}
    </div>
  );
}

function Table({ name: { schema, table } }: { name: TableName }) {
  return <VisibleText text={schema ? `${schema}.${table}` : table} className="font-mono text-xs" />;
}
