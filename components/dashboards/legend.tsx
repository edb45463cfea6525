import { Link } from "@/components/ui/link";
import { recordsBehind, type Sheet } from "@/lib/insights/dashboards/sheet";
import { smallSample } from "./format";
import { colorOf, type Hue, type Plot } from "./plot";

export function Legend({ sheet, plot }: { sheet: Sheet; plot: Plot }) {
  const columns = sheet.columns.filter(({ key }) => key in plot.series);
  const hasSmallSamples = sheet.rows.some((row) => columns.some((column) => smallSample(row, column)));
  return (
    <ul className="flex flex-wrap gap-x-4 text-muted text-xs">
      {columns.map((column) => (
        <li key={column.key}>
          <Link href={recordsBehind(sheet, column)} className="flex h-6 items-center gap-1.5 hover:text-ink">
            <Swatch hue={plot.series[column.key]} />
            {column.label}
          </Link>
        </li>
      ))}
      {hasSmallSamples && (
        <li className="ml-auto leading-6">{plot.shape === "lines" ? "Hollow" : "Pale"}: small sample</li>
      )}
    </ul>
  );
}

export function Swatch({ hue }: { hue: Hue | undefined }) {
  return <span aria-hidden className="size-2 shrink-0 rounded-xs" style={{ background: colorOf(hue) }} />;
}
