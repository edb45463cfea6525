import { useMemo, useState } from "react";
import type { Json, JsonObject } from "@/lib/json/value";
import { describeType, readableJson } from "./argument-text";
import { LongText } from "./long-text";
import { Pager } from "./pager";

const ARGUMENTS_PER_PART = 50;

export function ArgumentList({ args }: { args: JsonObject }) {
  const [index, setIndex] = useState(0);
  const entries = useMemo(() => Object.entries(args), [args]);
  if (entries.length === 0)
    return <p className="rounded-lg border p-3 text-muted">The call has no arguments.</p>;

  return (
    <div>
      <Pager
        warning={`There are ${entries.length.toLocaleString("en")} arguments.`}
        index={index}
        count={Math.ceil(entries.length / ARGUMENTS_PER_PART)}
        onChange={setIndex}
      />
      <dl className="divide-y rounded-lg border text-xs leading-5">
        {entries.slice(index * ARGUMENTS_PER_PART, (index + 1) * ARGUMENTS_PER_PART).map(([name, value]) => (
          <Argument key={name} name={name} value={value} />
        ))}
      </dl>
    </div>
  );
}

function Argument({ name, value }: { name: string; value: Json }) {
  const text = useMemo(() => (typeof value === "string" ? value : readableJson(value)), [value]);
  return (
    <div className="grid gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[13rem_minmax(0,1fr)]">
      <dt className="flex min-w-0 flex-wrap content-start justify-between gap-x-3">
        <div className="min-w-0 font-medium font-mono">
          <LongText text={name} />
        </div>
        <div className="text-muted">{describeType(value)}</div>
      </dt>
      <dd className="min-w-0 font-mono">
        <LongText text={text} quoted={typeof value === "string"} />
      </dd>
    </div>
  );
}
