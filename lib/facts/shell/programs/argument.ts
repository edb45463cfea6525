/** A word as a program would receive it, as far as its text tells. */
export interface Argument {
  /** Without quoting. What the shell would expand stays as it was written. */
  text: string;
  /** `text` is exactly what the program receives. */
  known: boolean;
  /** What it is sure to start with. */
  start: string;
  /** Into how many words it turns: one, the names that match a pattern, or any words at all. */
  words: "one" | "matches" | "any";
  /** All that is unknown in it is where the home folder or the working folder is. */
  anchored?: boolean;
  /** It is an assignment that the shell itself has made, as in `export A=1`. */
  assigned?: boolean;
  /** It is a process substitution. */
  pipe?: boolean;
  downloaded?: boolean;
  numeric?: boolean;
}

/** What passes through a pipe. */
export interface Stream {
  /** All of it, if that is known. */
  text?: string;
  /** Otherwise what was written for it, with its expansions left as they are. */
  written?: string;
  /** It comes from a pipe or a redirection, and not from whoever runs the command line. */
  supplied?: boolean;
  downloaded?: boolean;
  numeric?: boolean;
}

export function literal(text: string): Argument {
  return { text, known: true, start: text, words: "one" };
}

export function slice(argument: Argument, from: number, to?: number): Argument {
  const text = argument.text.slice(from, to);
  const start = argument.start.slice(from, to);
  return { ...argument, text, start, known: argument.known || (to !== undefined && start === text) };
}

/** Joins words with spaces, as `eval` and `ssh` do. */
export function join(parts: Argument[]): Argument {
  const text = parts.map((part) => part.text).join(" ");
  if (parts.every((part) => part.known)) return literal(text);
  return { text, known: false, start: "", words: "one", downloaded: parts.some((part) => part.downloaded) };
}

/** The argument once something unknown, sure only to begin with `start`, takes the place of each `placeholder`. */
export function substitute(argument: Argument, placeholder: string, start = ""): Argument {
  const position = argument.text.indexOf(placeholder);
  if (position < 0) return argument;
  return {
    ...argument,
    text: argument.text.replaceAll(placeholder, "{}"),
    known: false,
    anchored: false,
    start: position <= argument.start.length ? argument.start.slice(0, position) + start : argument.start,
  };
}

export function mayStartWith({ known, start, words }: Argument, prefix: string): boolean {
  return start.startsWith(prefix) || (!known && (words === "any" || prefix.startsWith(start)));
}
