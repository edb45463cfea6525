import type { ErrorCode } from "yaml";

const QUOTE_IT = "Put the value in quotes";

/** The parser's own messages may quote the file, and with it a secret. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `a value that starts with * or & is read as a YAML alias or anchor. ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: "a backslash between double quotes starts an escape. Write \\\\, or use single quotes",
  BAD_INDENT: "the indentation does not line up, or a bracket above is not closed",
  BAD_SCALAR_START: `a value starts with a character that YAML reserves. ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `a value holds ": ", or the next line is indented too far. ${QUOTE_IT}, or fix the indentation`,
  DUPLICATE_KEY: "this key is given twice",
  MISSING_CHAR: "a quote, bracket, comma, colon or space is missing",
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon, or the space after it",
  MULTIPLE_DOCS: "the file holds a second YAML document. Remove the ---",
  NON_STRING_KEY: "a key must be text",
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
  TAG_RESOLVE_FAILED: `a value that starts with ! is read as a YAML tag. ${QUOTE_IT}`,
};

export function yamlCause(code: ErrorCode): string {
  return CAUSES[code] ?? "this is not valid YAML or JSON";
}
