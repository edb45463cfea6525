import type { HereDoc, ParameterExpansionPart, Word, WordPart } from "unbash";
import { readArithmetic, readArithmeticWord } from "./arithmetic";
import { workToParse } from "./limits";
import { type Argument, literal, type Stream } from "./programs/argument";
import type { Session } from "./session";

const ANCHORS = new Map([
  ["$HOME", "~"],
  ["$PWD", "."],
  ["$(pwd)", "."],
  ["`pwd`", "."],
]);
const SPREAD = ["one", "matches", "any"] as const;

/** Works out what a word would become, and notes all that expanding it would run. */
export function readWord(session: Session, word: Pick<Word, "value" | "parts">, input: Stream): Argument {
  const argument = word.parts ? readParts(session, word.parts, input, false) : literal(word.value);
  return argument.known ? { ...argument, numeric: /^\d+$/.test(argument.text) } : argument;
}

export function readHereDocument(session: Session, { body, delimiter }: HereDoc, input: Stream): Argument {
  if (body.parts) return readParts(session, body.parts, input, true);
  if (delimiter?.quoted) return literal(body.text);
  return literal(body.text.replace(/\\([$`\\\n])/g, (_, escaped) => (escaped === "\n" ? "" : escaped)));
}

function readParts(session: Session, parts: readonly WordPart[], input: Stream, quoted: boolean): Argument {
  const before = session.ledger.downloads;
  const pieces = parts.map((part) => readPart(session, part, input, quoted));
  const whole = literal("");
  for (const piece of pieces) {
    whole.text += piece.text;
    if (whole.known) whole.start += piece.start;
    whole.known &&= piece.known;
    if (SPREAD.indexOf(piece.words) > SPREAD.indexOf(whole.words)) whole.words = piece.words;
  }
  return {
    ...whole,
    anchored: pieces.every((piece, position) => piece.known || (piece.anchored && position === 0)),
    numeric: pieces.length > 0 && pieces.every((piece) => piece.numeric),
    pipe: pieces.length === 1 && pieces[0]?.pipe,
    downloaded: session.ledger.downloads > before,
  };
}

function readPart(session: Session, part: WordPart, input: Stream, quoted: boolean): Argument {
  const { ledger, variables } = session;
  const unknown: Argument = { text: part.text, known: false, start: "", words: quoted ? "one" : "any" };
  const number: Argument = { ...unknown, start: "0", words: "one", numeric: true };
  const anchor = ANCHORS.get(part.text.replace(/^\$\{(\w+)\}$/, "$$$1"));
  // The home folder is taken to have no space in its name. The working folder could be named anything.
  const words = anchor === "~" ? "one" : unknown.words;
  const anchored = anchor && {
    text: anchor,
    known: false,
    start: anchor,
    words,
    anchored: true,
  };

  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return literal(part.value);
    case "AnsiCQuoted":
      // A shell without `$'…'` would end the string at this quote, and run the rest.
      if (part.text.slice(0, -1).includes("\\'")) ledger.mark("opaque");
      return literal(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return readParts(session, part.parts, input, true);
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      variables.expand(name);
      if (variables.isAlwaysNumeric(name)) return number;
      return anchored || (name === "@" ? { ...unknown, words: "any" } : unknown);
    }
    case "ParameterExpansion":
      readParameter(session, part, input);
      if (part.prefix === "#") return number;
      return anchored || (part.text.includes("@") ? { ...unknown, words: "any" } : unknown);
    case "ArithmeticExpansion":
      ledger.descend(workToParse(part.text), () => readArithmetic(session, part.expression, input));
      return number;
    case "CommandExpansion":
      return readSubstitution(session, part, input).numeric
        ? { ...number, words: quoted ? "one" : "matches" }
        : anchored || unknown;
    case "ProcessSubstitution":
      readSubstitution(session, part, input);
      return { ...unknown, start: "/dev/fd/", words: "one", pipe: true };
    default: {
      // In zsh, the parentheses after a pattern can hold code.
      if (part.type === "ExtendedGlob") ledger.raise("destructive");
      const inner = ledger.descend(workToParse(part.text), () =>
        readParts(session, part.parts ?? [], input, quoted),
      );
      if (/^\{\d+\.\.\d+\}$/.test(part.text)) return { ...number, words: "matches" };
      return { ...unknown, words: inner?.words === "any" ? "any" : "matches" };
    }
  }
}

export function readSubstitution(
  session: Session,
  part: { text: string; script: Parameters<Session["visit"]>[0] | undefined },
  { supplied, downloaded }: Stream,
): Stream {
  const output = session.ledger.descend(workToParse(part.text), () => {
    const { script } = part;
    return script && session.files.apart(() => session.visit(script, { supplied, downloaded }));
  });
  if (!output) session.ledger.hide();
  return output ?? {};
}

function quotesSubstitution({ type, text }: WordPart): boolean {
  return (type === "SingleQuoted" || type === "AnsiCQuoted") && /[$`]/.test(text.slice(1));
}

function readParameter(session: Session, part: ParameterExpansionPart, input: Stream): void {
  const { ledger, variables } = session;
  ledger.descend(workToParse(part.text), () => {
    const { parameter, prefix, index, operation } = part;
    const listsAll = index?.text === "@" || index?.text === "*";
    variables.expand(parameter);
    if (index && !listsAll) readArithmeticWord(session, index, input);
    // `${!name}` evaluates a subscript in the value, and `${name@P}` expands the value as a prompt.
    const isIndirect = prefix === "!" && !listsAll && operation?.type !== "Names";
    if (isIndirect || !/^(\w+|[-@*#?$!])$/.test(parameter)) ledger.mark("opaque");

    if (!operation) return;

    switch (operation.type) {
      case "Names":
        return;
      case "Unknown":
        return ledger.mark("opaque");
      case "Transform":
        return /^[QEAaUuLKk]$/.test(operation.operand.text) ? undefined : ledger.mark("opaque");
      case "Slice":
        for (const bound of [operation.offset, operation.length]) {
          if (bound) readArithmeticWord(session, bound, input);
        }
        return;
      case "Replace":
        readWord(session, operation.pattern, input);
        readWord(session, operation.replacement, input);
        return;
      default: {
        const value = operation.operand && readWord(session, operation.operand, input);
        // In a here-document, single quotes here do not stop a substitution, though the parser takes them to.
        if (operation.operand?.parts?.some(quotesSubstitution)) ledger.mark("opaque");
        if (operation.operator.endsWith("=")) variables.assign(parameter, value, "shell");
      }
    }
  });
}
