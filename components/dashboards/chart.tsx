"use client";

import { useRouter } from "next/navigation";
import { Area, Bar, CartesianGrid, ComposedChart, Line, Rectangle, Tooltip, XAxis, YAxis } from "recharts";
import { type Column, type Row, recordsBehind, type Sheet } from "@/lib/insights/dashboards/sheet";
import { formatTick, formatValue, shortLabel, smallSample } from "./format";
import { Swatch } from "./legend";
import { colorOf, type Plot } from "./plot";

/** Further rows are in the table. */
const MOST_ROWS = 8;

const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };

export default function Chart({ title, sheet, plot }: { title: string; sheet: Sheet; plot: Plot }) {
  const router = useRouter();
  const columns = sheet.columns.filter(({ key }) => key in plot.series);
  const unit = columns[0]?.unit ?? "count";
  const isSideways = plot.shape === "rows";
  const rows = isSideways ? sheet.rows.slice(0, MOST_ROWS) : sheet.rows;
  const open = (row: Row | undefined, column?: Column) =>
    row && router.push(recordsBehind(sheet, row, column));

  const labels = { ...axis, type: "category", dataKey: "label", tickFormatter: shortLabel } as const;
  const values = {
    ...axis,
    type: "number",
    niceTicks: unit === "share" ? "auto" : "snap125",
    allowDecimals: unit === "share" || unit === "ms",
    domain: unit === "share" ? [0, 1] : undefined,
    tickFormatter: (value: number) => formatTick(value, unit),
  } as const;

  function draw(column: Column) {
    const color = colorOf(plot.series[column.key]);
    const series = {
      name: column.label,
      dataKey: (row: Row) => row.values[column.key],
      isAnimationActive: false,
    };
    if (plot.shape === "areas") {
      return (
        <Area
          key={column.key}
          {...series}
          stackId="all"
          stroke={color}
          strokeWidth={1.5}
          fill={color}
          fillOpacity={0.25}
        />
      );
    }
    if (plot.shape === "lines" || plot.line === column.key) {
      // A count has a value at every step. A rate may have gaps, and its dots tell which points are real.
      const dot = column.sample
        ? ({ key, cx, cy, payload }: DotProps) => (
            <Dot
              key={key}
              x={cx}
              y={cy}
              color={color}
              isHollow={smallSample(payload, column) !== undefined}
            />
          )
        : false;
      return <Line key={column.key} {...series} stroke={color} strokeWidth={1.75} dot={dot} connectNulls />;
    }
    return (
      <Bar
        key={column.key}
        {...series}
        stackId={plot.shape === "pairs" ? undefined : "all"}
        fill={color}
        maxBarSize={isSideways ? 18 : 44}
        shape={(bar) => (
          <Rectangle {...bar} radius={1.5} fillOpacity={smallSample(bar.payload, column) ? 0.4 : 1} />
        )}
        onClick={(bar, _, event) => {
          event.stopPropagation();
          open(bar.payload, column);
        }}
      />
    );
  }

  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={rows}
      aria-label={`${title}. The arrow keys move through it, and the table has the same figures.`}
      layout={isSideways ? "vertical" : "horizontal"}
      stackOffset="sign"
      barCategoryGap="16%"
      margin={{ top: 8, right: 18, bottom: 0, left: 0 }}
      style={{ cursor: "pointer" }}
      onClick={({ activeIndex }) =>
        open(rows[Number(activeIndex ?? -1)], columns.length === 1 ? columns[0] : undefined)
      }
    >
      <CartesianGrid stroke="var(--color-line)" vertical={isSideways} horizontal={!isSideways} />
      {isSideways ? (
        <XAxis {...values} />
      ) : (
        <XAxis {...labels} minTickGap={24} interval={rows.length > 5 ? "equidistantPreserveEnd" : 0} />
      )}
      {isSideways ? <YAxis {...labels} width={112} interval={0} /> : <YAxis {...values} width={52} />}
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--color-line-strong)" }}
        content={({ activeIndex }) => (
          <Reading row={rows[Number(activeIndex ?? -1)]} columns={columns} plot={plot} />
        )}
      />
      {columns.map(draw)}
    </ComposedChart>
  );
}

interface DotProps {
  key?: React.Key | null;
  cx?: number;
  cy?: number;
  payload: Row;
}

function Dot({ x, y, color, isHollow }: { x?: number; y?: number; color: string; isHollow: boolean }) {
  if (typeof y !== "number") return null;
  return (
    <circle
      cx={x}
      cy={y}
      r={isHollow ? 2.5 : 1.75}
      stroke={color}
      strokeWidth={1.25}
      fill={isHollow ? "var(--color-surface)" : color}
    />
  );
}

function Reading({ row, columns, plot }: { row: Row | undefined; columns: Column[]; plot: Plot }) {
  if (!row) return null;
  return (
    <div role="status" className="overlay min-w-40 px-3 py-2 text-xs">
      <p className="mb-1 font-medium">{row.label}</p>
      {columns.map((column) => (
        <p key={column.key} className="flex items-center gap-1.5 leading-5">
          <Swatch hue={plot.series[column.key]} />
          <span className="mr-auto pr-3 text-muted">{column.label}</span>
          <span className="font-medium tabular-nums">{formatValue(row.values[column.key], column.unit)}</span>
          {smallSample(row, column) && <span className="text-muted">of only {smallSample(row, column)}</span>}
        </p>
      ))}
    </div>
  );
}
