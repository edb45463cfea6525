import { cn } from "@/components/ui/cn";
import type { StepName, Steps } from "@/lib/records/entry";
import { formatDuration } from "./labels";

const stepLabels: Record<StepName, string> = {
  authenticate: "Authenticate",
  grant: "Whitelist",
  pin: "Pin",
  schema: "Schema",
  facts: "Facts",
  flow: "Flow",
  decide: "Decide",
  preview: "Preview",
  record: "Record",
  execute: "Execute",
  ingress: "Ingress",
  provider: "Provider",
  inspect: "Inspect",
};

const PASSED = new Set([
  "clear",
  "masked",
  "ok",
  "granted",
  "pinned",
  "valid",
  "read",
  "write",
  "allow",
  "enforced",
  "durable",
  "answered",
  "passed",
]);
const FLAGGED = new Set(["destructive", "hold", "mask", "warn", "not enforced", "flagged"]);

export function microsOf(steps: Steps = {}): number {
  return Object.values(steps).reduce((sum, { micros }) => sum + micros, 0);
}

interface WaterfallProps {
  steps: Steps;
  /** The time of the trace's earlier steps, and of all of them: every record's bars share one scale. */
  before: number;
  total: number;
}

export function Waterfall({ steps, before, total }: WaterfallProps) {
  const entries = Object.entries(steps);
  const share = (micros: number) => `${(100 * micros) / Math.max(total, 1)}%`;
  return (
    <table aria-label="Steps" className="w-full table-fixed text-left text-xs">
      <tbody>
        {entries.map(([name, { outcome, micros }], index) => {
          const start = before + microsOf(Object.fromEntries(entries.slice(0, index)));
          const colour = PASSED.has(outcome)
            ? "text-accent"
            : FLAGGED.has(outcome)
              ? "text-warning"
              : "text-danger";
          return (
            <tr key={name} className="h-6">
              <th scope="row" className="w-22 font-normal">
                {stepLabels[name as StepName]}
              </th>
              <td
                className={cn(
                  "wrap-anywhere w-20 sm:w-36",
                  PASSED.has(outcome) ? "text-muted" : `font-medium ${colour}`,
                )}
              >
                {outcome}
              </td>
              <td>
                <div className="rounded-sm bg-subtle pr-0.5">
                  <div
                    className={cn("h-2 min-w-0.5 rounded-sm bg-current", colour)}
                    style={{ marginLeft: share(start), width: share(micros) }}
                  />
                </div>
              </td>
              <td className="w-16 text-right text-muted tabular-nums">{formatDuration(micros)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
