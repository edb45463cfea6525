import { RE2JS, RE2JSException } from "re2js";
import { compileAutomaton } from "./automaton";
import { clip } from "./error";
import type { Evaluation } from "./evaluation";
import type { Keywords } from "./keywords";

/** Whether the pattern matches anywhere in the text. The time is linear in the text's length. */
export type Pattern = (text: string, evaluation: Evaluation) => boolean;

const MAX_PATTERN_LENGTH = 10_000;

/** How Python, Go and Ruby spell the ends of the text. */
const FOREIGN_ANCHORS: Record<string, string> = { A: "^", z: "$", Z: "$" };

export function readPattern(keywords: Keywords, keyword: string, source: string): Pattern {
  try {
    return compilePattern(source);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return keywords.fail(keyword, `the pattern "${clip(source)}" ${error.message}`);
  }
}

/** Uses RE2 where it can, and a slower matcher for what RE2 lacks. Throws a `SyntaxError` if neither can. */
export function compilePattern(source: string): Pattern {
  if (source.length > MAX_PATTERN_LENGTH)
    throw new SyntaxError(`is over ${MAX_PATTERN_LENGTH} characters long`);
  const portable = respellEscapes(source);
  // The native engine only parses the pattern. It never sees an argument.
  const parsed = parseNatively(portable, "u") ?? parseNatively(portable, "");
  try {
    const re2 = RE2JS.compile(RE2JS.translateRegExp(parsed ?? portable));
    return (text) => re2.test(text);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    if (!parsed) throw new SyntaxError("is not a valid regular expression");
    return compileAutomaton(parsed);
  }
}

/** Rewrites escapes that other languages allow and ECMAScript's Unicode mode does not. */
function respellEscapes(source: string): string {
  return source.replace(/\\(.)/gs, (sequence, character: string) => {
    if (/[ !"#%&',:;<=>@_`~-]/.test(character)) return `\\x${character.charCodeAt(0).toString(16)}`;
    return FOREIGN_ANCHORS[character] ?? sequence;
  });
}

function parseNatively(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
