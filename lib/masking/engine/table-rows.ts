/** Without its padding and its quotes. */
export interface Cell {
  start: number;
  end: number;
  isQuoted: boolean;
}

export interface Row {
  cells: Cell[];
  /** Where the next line starts. */
  end: number;
}

/** The rest of a wider line is its last cell. */
const MOST_CELLS = 2000;
const LONGEST_QUOTED = 1024 * 1024;

/** Undefined if it is longer than `longest`. */
export function lineAt(text: string, start: number, longest: number): string | undefined {
  const head = text.slice(start, start + longest);
  const length = head.indexOf("\n");
  if (length !== -1) return head.slice(0, length);
  return head.length < longest ? head : undefined;
}

/** Splits the row at `start`, looking no further than `limit`. A quoted cell of CSV may hold line breaks. */
export function rowAt(text: string, start: number, delimiter: string, limit: number): Row {
  const rest = text.slice(start, limit);
  const isDrawn = delimiter === "|" || delimiter === "│";
  const cells: Cell[] = [];
  let lineEnd = endOfLine(rest, 0);
  for (let position = 0; position <= lineEnd; ) {
    let from = position;
    while (from < lineEnd && isPadding(rest[from])) from++;
    const closing = !isDrawn && rest[from] === '"' ? closingQuote(rest, from, delimiter) : -1;
    if (closing > lineEnd) lineEnd = endOfLine(rest, closing);

    const next =
      cells.length < MOST_CELLS ? nextDelimiter(rest, Math.max(from, closing), lineEnd, delimiter) : lineEnd;
    let to = next;
    while (to > from && isPadding(rest[to - 1])) to--;
    const isQuoted = closing !== -1 && to === closing + 1;
    cells.push({ start: start + from + Number(isQuoted), end: start + to - Number(isQuoted), isQuoted });
    position = next + 1;
  }
  // A border is in the first column, where psql pads even an empty cell.
  if (isDrawn && cells.length > 2 && isEmpty(cells[0]) && isEmpty(cells.at(-1)) && !/^ {3}/.test(rest)) {
    return { cells: cells.slice(1, -1), end: Math.min(text.length, start + lineEnd + 1) };
  }
  return { cells, end: Math.min(text.length, start + lineEnd + 1) };
}

const isEmpty = (cell: Cell | undefined) => cell?.start === cell?.end;
const isPadding = (character: string | undefined) =>
  character === " " || character === "\r" || character === "\uFEFF";

function endOfLine(text: string, from: number): number {
  const index = text.indexOf("\n", from);
  return index === -1 ? text.length : index;
}

function nextDelimiter(text: string, from: number, lineEnd: number, delimiter: string): number {
  const line = text.slice(0, lineEnd);
  let index = line.indexOf(delimiter, from);
  while (delimiter === "|" && index > 0 && line[index - 1] === "\\")
    index = line.indexOf(delimiter, index + 1);
  return index === -1 ? lineEnd : index;
}

/** -1 unless the quote that closes the cell is followed by the cell's end. */
function closingQuote(text: string, opening: number, delimiter: string): number {
  const reach = text.slice(0, opening + LONGEST_QUOTED);
  let index = reach.indexOf('"', opening + 1);
  while (index !== -1 && reach[index + 1] === '"') index = reach.indexOf('"', index + 2);
  const after = reach[index + 1];
  return after === undefined || after === delimiter || after === "\n" || after === "\r" ? index : -1;
}
