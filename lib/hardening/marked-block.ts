import { setupFailed } from "@/lib/core/errors";

export interface Markers {
  begin: string;
  end: string;
}

/**
 * Gives the text one block of `lines` between the markers, or none if there are no lines. A new block goes at the
 * end, and taking it out gives the same text back. `file` names the text in errors.
 */
export function withBlock(file: string, text: string, { begin, end }: Markers, lines: string[]): string {
  const [from, to] = [text.indexOf(begin), text.indexOf(end)];
  const lineEnd = (from < 0 ? text : text.slice(from, to)).includes("\r\n") ? "\r\n" : "\n";
  const block = [begin, ...lines, end].join(lineEnd);
  if (from < 0 && to < 0) return lines.length > 0 ? `${text}${text && lineEnd}${block}${lineEnd}` : text;
  if (from < 0 || to < from)
    throw setupFailed(`${file} must have "${begin}" and then "${end}", or neither. Put that right first.`);

  const [before, after] = [text.slice(0, from), text.slice(to + end.length)];
  if (lines.length > 0) return before + block + after;
  const rest = after.replace(/^[ \t]*\r?\n/, "");
  const wasSpaced = rest === "" || /\n\r?\n$/.test(before);
  const spacing = lineEnd === "\r\n" ? /\r?\n$/ : /\n$/;
  return (wasSpaced ? before.replace(spacing, "") : before) + rest;
}
