import type { ArithmeticExpression, Word } from "unbash";
import { literal, type Stream } from "./programs/argument";
import type { Session } from "./session";
import { readSubstitution, readWord } from "./words";

const ASSIGNS = /^([-+*/%&|^]|<<|>>)?=$/;
const NUMBER_OR_NAME = /\d[\w#]*|([a-z_]\w*)/gi;

/** Arithmetic can run commands: through substitutions, and through subscripts in the text that it evaluates. */
export function readArithmetic(
  session: Session,
  node: ArithmeticExpression | undefined,
  input: Stream,
): void {
  const read = (child: ArithmeticExpression) => readArithmetic(session, child, input);
  switch (node?.type) {
    case "ArithmeticBinary":
      if (node.left.type === "ArithmeticWord" && ASSIGNS.test(node.operator)) {
        if (node.operator !== "=") read(node.left);
        session.variables.assign(node.left.value, { ...literal("0"), numeric: true }, "shell");
      } else read(node.left);
      read(node.right);
      break;
    case "ArithmeticUnary":
      read(node.operand);
      break;
    case "ArithmeticTernary":
      for (const child of [node.test, node.consequent, node.alternate]) read(child);
      break;
    case "ArithmeticGroup":
      read(node.expression);
      break;
    case "ArithmeticCommandExpansion":
      if (!readSubstitution(session, node, input).numeric) session.ledger.mark("opaque");
      break;
    case "ArithmeticWord":
      readArithmeticWord(session, node, input);
  }
}

/** For a word whose text is evaluated: a subscript, a bound of a slice, an operand of `-eq`. */
export function readArithmeticWord(
  session: Session,
  word: Pick<Word, "value" | "parts">,
  input: Stream,
): void {
  const { numeric, text } = readWord(session, word, input);
  if (numeric) return;
  // Anything but whole names and operators could be pieced together into some other name.
  const terms = text.replace(/\$\{(\w+)\}/g, "$$$1}");
  if (/[^\w\s$#+*/%}-]|\$[^a-z_#]|[\w}]\$|}\w/i.test(terms)) session.ledger.mark("opaque");
  for (const [, name] of text.matchAll(NUMBER_OR_NAME)) if (name) session.variables.evaluate(name);
}
