// biome-ignore-all lint/suspicious/noArrayIndexKey: a line has no identity but its place
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";
import type { DiffHunk, FilePreview } from "@/lib/connectors/preview";

const lineColours: Record<string, string> = {
  "+": "bg-success-soft text-success",
  "-": "bg-danger-soft text-danger",
  "\\": "text-muted italic",
};

export function FileEffect({ effect: { path, destination, diff, entries } }: { effect: FilePreview }) {
  return (
    <>
      <p className="wrap-anywhere bg-subtle px-3 py-2 font-medium font-mono text-xs">
        <VisibleText text={path} />
        {destination && (
          <>
            <span className="text-muted"> → </span>
            <VisibleText text={destination} />
          </>
        )}
      </p>
      {diff.map((hunk, position) => (
        <Hunk key={position} hunk={hunk} />
      ))}
      {entries.length > 0 && (
        <ul aria-label="In the folder" className="wrap-anywhere px-3 py-2 font-mono text-xs leading-5">
          {entries.map((entry, position) => (
            <li key={position}>
              <VisibleText text={entry} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Hunk({ hunk }: { hunk: DiffHunk }) {
  return (
    <table
      aria-label={`Changes from line ${hunk.oldStart}`}
      className="w-full table-fixed font-mono text-xs leading-5"
    >
      <tbody>
        {numbered(hunk).map(({ mark, text, number }, position) => (
          <tr key={position} className={cn("align-top", lineColours[mark])}>
            <td className="w-14 select-none pr-2 text-right text-muted tabular-nums">{number}</td>
            <td className="w-4 select-none">{mark !== "\\" && mark}</td>
            <td className="overflow-hidden pr-3">
              <VisibleText text={text} multiline className="whitespace-break-spaces" />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A removed line has its number in the old file, and any other its number in the new one. */
function numbered({ lines, oldStart, newStart }: DiffHunk) {
  let [before, after] = [oldStart, newStart];
  // A carriage return is shown only where it sets a line apart from the others.
  const isCrlf = lines.every((line) => line.endsWith("\r") || line.startsWith("\\"));
  return lines.map((line) => {
    const [mark, text] = [line.charAt(0), isCrlf ? line.slice(1).replace(/\r$/, "") : line.slice(1)];
    if (mark === "\\") return { mark, text };
    if (mark === "-") return { mark, text, number: before++ };
    if (mark === " ") before++;
    return { mark, text, number: after++ };
  });
}
