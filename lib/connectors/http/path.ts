import { unescape as percentDecode } from "node:querystring";
import { staysInSegment, UnsendableError } from "./guards";
import { PATH_VARIABLE, variablesIn } from "./route";

/** A path with `{variables}`, split once so that filling it in is quick. */
export class PathTemplate {
  readonly #segments: { text: string; isFixed: boolean }[];

  constructor(template: string) {
    this.#segments = template.split("/").map((text) => ({
      text: text.replace(/\{[^{}]+\}|[^\x21-\x7e]+/g, (piece) =>
        piece[0] === "{" ? piece : encodeURI(Buffer.from(piece).toString()),
      ),
      isFixed: variablesIn(text).length === 0,
    }));
  }

  /** `values` are percent-encoded. A segment is checked whole, since two harmless values can add up to `..`. */
  fill(values: Map<string, string>, allowSlashes: boolean): string {
    const segments = this.#segments.map(({ text, isFixed }) => {
      if (isFixed) return text;
      const filled = text.replace(PATH_VARIABLE, (_, name) => values.get(name) || refuse(text));
      // The matrix style starts with a semicolon of its own.
      return staysInSegment(filled.replace(/^;/, ""), allowSlashes) ? filled : refuse(text);
    });
    return segments.join("/");
  }

  /** Whether a server would prefer this template to `other` for some path, as `/users/me` to `/users/{id}`. */
  outranks(other: PathTemplate): boolean {
    if (this.#segments.length !== other.#segments.length) return false;
    const differing = this.#segments.find(
      ({ isFixed }, index) => isFixed !== other.#segments[index]?.isFixed,
    );
    const overlaps = this.#segments.every(({ text, isFixed }, index) => {
      const theirs = other.#segments[index];
      return !isFixed || !theirs?.isFixed || text === theirs.text;
    });
    return overlaps && differing?.isFixed === true;
  }

  /** For a path of as many segments. */
  matches(path: string): boolean {
    const fold = (segment = "") => percentDecode(segment).toLowerCase();
    const given = path.split("/");
    return this.#segments.every(({ text, isFixed }, index) => !isFixed || fold(text) === fold(given[index]));
  }
}

function refuse(segment: string): never {
  throw new UnsendableError(
    `The path segment ${segment} must not be empty, "." or "..", or hold a slash, backslash or control character, even encoded`,
  );
}
