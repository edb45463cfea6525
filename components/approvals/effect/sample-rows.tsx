// biome-ignore-all lint/suspicious/noArrayIndexKey: a sample row has no identity but its place
import { countOf } from "@/components/catalog/labels";
import { VisibleText } from "@/components/ui/visible-text";
import type { SampleRow, SqlPreview } from "@/lib/connectors/preview";
import { stringifyJson } from "@/lib/json/stringify";
import { type Json, memberOf } from "@/lib/json/value";

/** The key and the columns that change come first, so that they are in view however wide the table is. */
export function SampleRows({ effect: { samples, key, rows, action } }: { effect: SqlPreview }) {
  const namesIn = (side: keyof SampleRow) => samples.flatMap((sample) => Object.keys(sample[side] ?? {}));
  const present = new Set([...namesIn("after"), ...namesIn("before")]);
  const columns = [...new Set([...key.filter((name) => present.has(name)), ...present])];
  const isUpsert = action === "upsert";
  const isWhole = !isUpsert && samples.length === rows;
  return (
    <div>
      <section
        aria-label="Sample rows"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="relative overflow-x-auto -outline-offset-2"
      >
        <table className="w-full whitespace-pre text-left font-mono text-xs">
          <thead className="bg-subtle text-muted">
            <tr className="*:h-7 *:px-3 *:font-medium">
              {isUpsert && <th className="font-sans">Row</th>}
              {columns.map((name) => (
                <th key={name} scope="col">
                  <VisibleText text={name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {samples.map((sample, position) => (
              <tr key={position} className="border-t *:h-7 *:px-3">
                {isUpsert && (
                  <td className="font-sans text-muted">{sample.before ? "Existing" : "Offered"}</td>
                )}
                {columns.map((name) => (
                  <td key={name}>
                    <Cell
                      before={memberOf(sample.before ?? {}, name)}
                      after={memberOf(sample.after ?? {}, name)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <p className="border-t px-3 py-1.5 text-muted text-xs">
        {isWhole ? "Every row that it touches" : `A sample of ${countOf(samples.length, "row")}`}, with{" "}
        {countOf(columns.length, "column")}.
      </p>
    </div>
  );
}

function Cell({ before, after }: { before: Json | undefined; after: Json | undefined }) {
  if (before === undefined || after === undefined)
    return <Value value={before === undefined ? after : before} />;
  return (
    <>
      <del className="rounded-sm bg-danger-soft px-1 text-danger no-underline">
        <Value value={before} />
      </del>
      <span className="text-muted"> → </span>
      <ins className="rounded-sm bg-success-soft px-1 text-success no-underline">
        <Value value={after} />
      </ins>
    </>
  );
}

function Value({ value }: { value: Json | undefined }) {
  if (value === undefined) return null;
  if (value === null || value === "") return <i className="font-sans">{value === null ? "null" : "empty"}</i>;
  return <VisibleText text={typeof value === "string" ? value : stringifyJson(value)} />;
}
