import { statusLabels } from "@/components/traces/labels";
import { toneClasses } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import type { TraceStatus } from "@/lib/records/entry";
import type { Lane } from "./lanes";

const LANE_WIDTH = 11;
const NODE_RADIUS = 5;
const ARROW = 6;
/** Level with the middle of a row's first line. */
const NODE_Y = 20;

interface RowGraphProps {
  lanes: Lane[];
  row: number;
  status: TraceStatus;
  /** Whether the run goes on above and below it. */
  joins: { above: boolean; below: boolean };
}

/** One row's slice of the graph, as tall as the row happens to be. It repeats what the row says in words. */
export function RowGraph({ lanes, row, status, joins }: RowGraphProps) {
  const columns = Math.max(0, ...lanes.map(({ column }) => column + 1));
  const nodeX = columns * LANE_WIDTH + (columns > 0 ? 2 * ARROW : 0) + NODE_RADIUS + 1;
  const tip = nodeX - NODE_RADIUS - 1;
  return (
    <div aria-hidden className="relative shrink-0" style={{ width: nodeX + NODE_RADIUS + 1 }}>
      <svg aria-hidden className="absolute inset-0 size-full" fill="none" strokeWidth={1.5}>
        <line
          x1={nodeX}
          x2={nodeX}
          y1={joins.above ? 0 : NODE_Y}
          y2={joins.below ? "100%" : NODE_Y}
          className="stroke-line-strong"
        />
        {lanes
          .filter(({ source, end }) => source <= row && row <= end)
          .map(({ column, source, targets, end }) => {
            const x = (columns - column - 1) * LANE_WIDTH + 1;
            const isTarget = targets.includes(row);
            return (
              <g key={column} className="stroke-accent">
                <line
                  x1={x}
                  x2={x}
                  y1={row === source ? NODE_Y : 0}
                  y2={row === end ? NODE_Y : "100%"}
                  strokeLinecap="square"
                />
                {(isTarget || row === source) && <line x1={x} x2={tip} y1={NODE_Y} y2={NODE_Y} />}
                {isTarget && <path d={`M${tip - ARROW} ${NODE_Y - 4} l${ARROW} 4 l-${ARROW} 4`} />}
              </g>
            );
          })}
        <circle
          cx={nodeX}
          cy={NODE_Y}
          r={NODE_RADIUS}
          className={cn("fill-current", toneClasses[statusLabels[status].tone])}
        />
      </svg>
    </div>
  );
}
