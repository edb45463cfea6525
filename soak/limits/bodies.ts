import { Readable } from "node:stream";

/** Stands, in an object, for as much text as brings its JSON to a size. */
export const FILLING = "<filling>";
const LINES_TO_A_CHUNK = 1000;

/** Made as it is read, so that ten times a limit costs the sender nothing. */
export class Body {
  readonly length: number;
  readonly stream: Readable;

  constructor(chunks: Iterable<string>, length: number) {
    this.length = length;
    this.stream = Readable.from(chunks, { objectMode: false });
  }
}

export function bytesOf(body: object): Body {
  if (body instanceof Body) return body;
  const text = JSON.stringify(body);
  return new Body([text], Buffer.byteLength(text));
}

export function filled(template: object, bytes: number): Body {
  const [start = "", end = ""] = JSON.stringify(template).split(FILLING);
  function* chunks() {
    yield start;
    yield* prose(bytes - start.length - end.length);
    yield end;
  }
  return new Body(chunks(), bytes);
}

/** No two sentences are alike, so that no cache makes light work of it. */
export function* prose(bytes: number): Generator<string> {
  for (let left = bytes; left > 0; ) {
    const sentence = (_: unknown, line: number) =>
      `Crate ${(left + line).toString(36)} left the depot on time. `;
    const chunk = Array.from({ length: LINES_TO_A_CHUNK }, sentence).join("").slice(0, left);
    left -= chunk.length;
    yield chunk;
  }
}

/** The filling becomes a list of small items, which take far more memory for their size than one text. */
export function crowded(template: object, bytes: number, itemAt: (index: number) => unknown): Body {
  const [start = "", end = ""] = JSON.stringify(template).split(`"${FILLING}"`);
  function* chunks() {
    yield `${start}[${JSON.stringify(itemAt(0))}`;
    let left = bytes - `${start}[${JSON.stringify(itemAt(0))}]${end}`.length;
    for (let from = 1; ; from += LINES_TO_A_CHUNK) {
      const items = Array.from({ length: LINES_TO_A_CHUNK }, (_, index) => itemAt(from + index));
      const chunk = `,${JSON.stringify(items).slice(1, -1)}`;
      if (chunk.length > left) break;
      left -= chunk.length;
      yield chunk;
    }
    yield `${" ".repeat(left)}]${end}`;
  }
  return new Body(chunks(), bytes);
}

export function nested(depth: number): object {
  return depth > 1 ? { a: nested(depth - 1) } : {};
}
