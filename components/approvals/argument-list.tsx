import { useMemo, useState } from "react";
import type { ArgumentField } from "@/components/catalog/trial/argument-fields";
import { VisibleText } from "@/components/ui/visible-text";
import type { Json, JsonObject } from "@/lib/json/value";
import { describeType, readableJson, shortenHint } from "./argument-text";
import { LongText } from "./long-text";
import { Pager } from "./pager";

const ARGUMENTS_PER_PART = 50;

/** In the order of the schema's `fields`, each with its description. Those that it does not name come last. */
export function ArgumentList({ args, fields = [] }: { args: JsonObject; fields?: ArgumentField[] }) {
  const [index, setIndex] = useState(0);
  const known = new Map(fields.map((field, position) => [field.name, { ...field, position }]));
  const positionOf = (name: string) => known.get(name)?.position ?? fields.length;
  const entries = Object.entries(args).sort(([a], [b]) => positionOf(a) - positionOf(b));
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
          <Argument key={name} name={name} value={value} hint={known.get(name)?.description} />
        ))}
      </dl>
    </div>
  );
}

function Argument({ name, value, hint }: { name: string; value: Json; hint?: string }) {
  return (
    <div className="grid gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[13rem_minmax(0,1fr)]">
      <dt className="flex min-w-0 flex-wrap content-start justify-between gap-x-3">
        <div className="min-w-0 font-medium font-mono">
          <LongText text={name} />
        </div>
        <div className="text-muted">{describeType(value)}</div>
        {hint && (
          <div className="wrap-anywhere w-full overflow-hidden text-muted leading-4">
            <VisibleText text={shortenHint(hint)} />
          </div>
        )}
      </dt>
      <dd className="min-w-0 font-mono">
        <ArgumentValue value={value} />
      </dd>
    </div>
  );
}

export function ArgumentValue({ value }: { value: Json }) {
  const text = useMemo(() => (typeof value === "string" ? value : readableJson(value)), [value]);
  return <LongText key={text} text={text} quoted={typeof value === "string"} />;
}
