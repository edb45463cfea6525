import { countOf } from "@/components/catalog/labels";
import { timeRanges } from "@/components/traces/time-ranges";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { AbsoluteTime } from "@/components/ui/time";
import { timeOfId } from "@/lib/core/id-time";
import type { SomeCalls } from "@/lib/replay/schemas";
import type { LongWork } from "./use-long-work";

const ranges = [...timeRanges.slice(1), { value: "90d", label: "Last 90 days" }];

export const figure = (number: number) => number.toLocaleString("en");

export function RangeSelect({ last, onChange }: { last: string; onChange(last: string): void }) {
  return (
    <div className="w-40">
      <Select aria-label="Range" value={last} onChange={({ target }) => onChange(target.value)}>
        {ranges.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  );
}

/** What is shown until there is a result. */
export function Underway({ work: { progress, error }, onStop }: { work: LongWork<unknown>; onStop(): void }) {
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return (
    <div className="flex items-end gap-3">
      <label className="flex flex-1 flex-col gap-1.5 text-muted tabular-nums">
        {progress ? `Replayed ${countOf(progress.calls, "call")}…` : "Reading the history…"}
        <progress value={progress?.share} />
      </label>
      <Button onClick={onStop}>Stop</Button>
    </div>
  );
}

/** They open in a new tab, so that a draft and its replay stay. */
export function TraceLinks({ calls, traces }: SomeCalls) {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {traces.map((id) => (
        <li key={id}>
          <a href={`/traces/${id}`} target="_blank" rel="noopener" className="underline">
            <AbsoluteTime at={new Date(timeOfId(id))} />
          </a>
        </li>
      ))}
      {calls > traces.length && <li>and {figure(calls - traces.length)} earlier</li>}
    </ul>
  );
}
