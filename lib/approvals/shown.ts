import type { DiffHunk, HttpPreview, Preview, SqlPreview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { hideRestored, type Restorations } from "@/lib/flow/pseudonyms";
import { isSameJson } from "@/lib/json/canonical";
import { type Json, type JsonObject, memberOf, setMember } from "@/lib/json/value";
import { isReasoningName, maskForPeople, withoutReasoning } from "@/lib/masking/excerpt";
import { Profile } from "@/lib/masking/profile";
import type { HeldRequest } from "./held-call";
import type { CallPreview } from "./schemas";

const JSON_MEMBER = /"([\w -]{1,48})":"((?:[^"\\]|\\.)*)"/g;

/** A way to show values to people. It keeps their shape. */
export type View = <Value extends Json>(value: Value) => Value;

/** What people see unless they ask for more. A restored value may stand where no masking would recognise it. */
export function maskedView({ snapshots }: Context, restorations: Restorations = {}): View {
  const hasRestored = Object.keys(restorations).length > 0;
  return (value) => {
    const hidden = withoutReasoning(hasRestored ? hideRestored(value, restorations) : value);
    return maskForPeople(hidden, snapshots.latest.masking.full) as typeof value;
  };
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
      return { ...preview, sentence, samples: showSamples(preview, view), madeFrom: undefined };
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
        url: showUrl(preview.url, view),
        headers: preview.headers.map(([name, value]) => [name, viewUnder(view, name, value)]),
        body: preview.body && showBody(preview, view),
      };
    case "none":
      return { ...preview, sentence };
  }
}

function showUrl(url: string, view: View): string {
  return view(url.replace(/(?<=\?).*/s, (query) => showFields(query, view)));
}

function showBody({ body = "", headers }: HttpPreview, view: View): string {
  const isForm = headers.some(
    ([name, value]) => name === "content-type" && value.includes("form-urlencoded"),
  );
  if (isForm) return view(showFields(body, view));
  return view(
    body.replace(JSON_MEMBER, (member, name: string, text: string) =>
      isReasoningName(name) ? `"${name}":"${viewUnder(view, name, text)}"` : member,
    ),
  );
}

/** Percent-encoding hides a value from masking, and not from people. */
function showFields(encoded: string, view: View): string {
  const fields = encoded.split("&").map((field) => {
    const [name = "", value = ""] = [...new URLSearchParams(field)][0] ?? [];
    const shown = viewUnder(view, name, value);
    return shown === value ? field : `${field.split("=", 1)[0]}=${shown.replaceAll("&", "%26")}`;
  });
  return fields.join("&");
}

function showSamples({ samples, target, madeFrom = {} }: SqlPreview, view: View): SqlPreview["samples"] {
  const table = target?.table ?? "rows";
  const showRow = (row: JsonObject) => viewUnder(view, table, row);

  /** A value that is copied from a sensitive column is masked as it would be there. */
  function showNew(row: JsonObject): JsonObject {
    const shown = { ...showRow(row) };
    for (const [column, names] of Object.entries(madeFrom)) {
      const value = memberOf(row, column);
      if (value === undefined || !isSameJson(memberOf(shown, column), value)) continue;
      const forms = showRow(Object.fromEntries(names.map((name) => [name, value])));
      setMember(shown, column, Object.values(forms).find((form) => !isSameJson(form, value)) ?? value);
    }
    return shown;
  }

  return samples.map(({ before, after }) => ({
    before: before && showRow(before),
    after: after && showNew(after),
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
