import { type Node, type ParseError, type ParseOptions, parseTree, printParseErrorCode } from "jsonc-parser";

const CAUSES: Record<string, string> = {
  InvalidSymbol: "there is text outside straight double quotes",
  PropertyNameExpected: "a name in double quotes is expected",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the last closing brace",
  InvalidCommentToken: "JSON has no comments",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a quote is not closed",
  InvalidEscapeCharacter: "a backslash must be written twice",
  InvalidCharacter: "a value holds a tab or another control character",
};

/** For JSON that a person wrote: where each value stands, or the first mistake in words that never quote the text. */
export function parseSyntax(
  text: string,
  options: ParseOptions,
): { root: Node | undefined; fault?: { offset: number; cause: string } } {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, options);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { root, fault: { offset: 0, cause: "it is nested too deeply" } };
  }
  const [first] = errors;
  if (!first) return { root };
  const cause = CAUSES[printParseErrorCode(first.error)] ?? "a value is malformed";
  return { root, fault: { offset: first.offset, cause } };
}
