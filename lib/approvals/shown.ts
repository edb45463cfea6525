import type { DiffHunk, Preview, SqlPreview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import type { Json } from "@/lib/json/value";
import { maskForPeople, withoutReasoning } from "@/lib/masking/excerpt";
import { Profile } from "@/lib/masking/profile";
import type { HeldRequest } from "./held-call";
import type { CallPreview } from "./schemas";

/** A way to show values to people. It keeps their shape. */
export type View = <Value extends Json>(value: Value) => Value;

/** What people see unless they ask for more. */
export function maskedView({ snapshots }: Context): View {
  return (value) => maskForPeople(withoutReasoning(value), snapshots.latest.masking.full) as typeof value;
}

/** Personal data as it is, and secrets still hidden. */
export function revealedView({ snapshots }: Context): View {
  const keepsAll = new Profile(snapshots.latest.masking.full.lexicon, [{ action: "keep" }]);
  return (value) => maskForPeople(value, keepsAll) as typeof value;
}

/** Shows a value under the name that it had, which is often what tells that it is sensitive. */
export function viewUnder<Value extends Json>(view: View, name: string, value: Value): Value {
  return Object.values(view({ [name]: value }))[0] as Value;
}

export function showCall(request: HeldRequest, effect: Preview | undefined, view: View): CallPreview {
  const { run } = request;
  return {
    arguments: view(request.arguments),
    subject: run.subject && view(run.subject),
    triedBy: run.triedBy,
    effect: effect && showEffect(effect, view),
  };
}

/** A preview for people: its values pass through `view`, and its guard stays behind. */
function showEffect({ guard: _, ...preview }: Preview, view: View): Preview {
  const sentence = view(preview.sentence);
  switch (preview.kind) {
    case "sql":
      return { ...preview, sentence, samples: showSamples(preview, view) };
    case "file":
      return {
        ...preview,
        sentence,
        path: view(preview.path),
        destination: preview.destination && view(preview.destination),
        entries: view(preview.entries),
        diff: preview.diff.map((hunk) => showHunk(hunk, view)),
      };
    case "http":
      return {
        ...preview,
        sentence,
        url: view(preview.url),
        headers: preview.headers.map(([name, value]) => [name, viewUnder(view, name, value)]),
        body: preview.body && view(preview.body),
      };
    case "none":
      return { ...preview, sentence };
  }
}

function showSamples({ samples, target }: SqlPreview, view: View): SqlPreview["samples"] {
  const table = target?.table ?? "rows";
  return samples.map(({ before, after }) => ({
    before: before && viewUnder(view, table, before),
    after: after && viewUnder(view, table, after),
  }));
}

/** The lines are masked as one text without their marks, since a private key or a table spans several. */
function showHunk(hunk: DiffHunk, view: View): DiffHunk {
  const shown = view(hunk.lines.map((line) => line.slice(1)).join("\n")).split("\n");
  if (shown.length === hunk.lines.length) {
    return { ...hunk, lines: hunk.lines.map((line, position) => line.charAt(0) + shown[position]) };
  }
  return { ...hunk, lines: withMarks(hunk.lines, shown) };
}

/** A mask has taken the place of several lines. Each line that follows finds its mark again by its text. */
function withMarks(original: string[], shown: string[]): string[] {
  let spare = original.length - shown.length;
  let position = 0;
  let previousWasMasked = false;
  return shown.map((text) => {
    const ahead = previousWasMasked
      ? original.slice(position, position + spare + 1).findIndex((line) => line.slice(1) === text)
      : 0;
    const skipped = Math.max(0, ahead);
    spare -= skipped;
    position += skipped;
    const line = original[position++] ?? " ";
    previousWasMasked = line.slice(1) !== text;
    return line.charAt(0) + text;
  });
}
