import { type Assignment, type Command, forEachChild, type Pipeline, type SyntaxNode } from "unbash";
import { readArithmetic, readArithmeticWord } from "./arithmetic";
import { invoke } from "./invoke";
import { outputOf } from "./output";
import { type Argument, join, literal, type Stream } from "./programs/argument";
import { withRedirections } from "./redirections";
import type { Session } from "./session";
import type { Reach } from "./variables";
import { readWord } from "./words";

const COMPARES_NUMBERS = /^-(eq|ne|lt|le|gt|ge)$/;

/** Notes all that a piece of syntax would do, whichever of its branches were taken, and gives its output. */
export function visit(session: Session, node: SyntaxNode, given: Stream): Stream {
  const { ledger, files, variables } = session;
  if (node.type === "Command") {
    // In `{list[subscript]}>file` bash evaluates the subscript. The parser sees only a word.
    const namesElement = node.args.some(({ text }) => /^\{\w+\[/.test(text));
    if (namesElement && node.redirects.length > 0) ledger.mark("opaque");
    return withRedirections(session, node.redirects, given, (input) => visitCommand(session, node, input));
  }

  // Commands that share an input may each take any part of it.
  const input = { supplied: given.supplied, downloaded: given.downloaded };
  const visitChild = (child: SyntaxNode) => visit(session, child, input);

  switch (node.type) {
    case "Script": {
      if (node.errors?.length) ledger.hide();
      const outputs = node.commands.map(visitChild);
      return outputs.length === 1 ? (outputs[0] ?? {}) : {};
    }
    case "Statement":
      return files.perhaps(() => visitChild(node.command));
    case "Pipeline":
      return files.perhaps(() => visitPipeline(session, node, input));
    case "AndOr": {
      const goesOnAfterFailure = node.operators.includes("||");
      for (const command of node.commands) {
        if (goesOnAfterFailure) files.perhaps(() => visitChild(command));
        else visitChild(command);
      }
      break;
    }
    case "Subshell":
      files.apart(() => visitChild(node.body));
      break;
    case "Redirected":
      withRedirections(session, node.redirects, input, (redirected) =>
        visit(session, node.command, redirected),
      );
      break;
    case "Function":
      // It may take the place of any program, also in later calls to a shell that stays open.
      ledger.raise("destructive");
      session.functions.add(node.name.value);
      visitChild(node.body);
      break;
    case "Coproc":
      if (node.name) variables.assign(node.name.value, undefined, "shell");
      visitChild(node.body);
      break;
    case "For":
    case "Select": {
      const items = node.wordlist?.map((word) => readWord(session, word, input));
      variables.assign(node.name.value, items && anyOf(items), "shell");
      visitChild(node.body);
      break;
    }
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) readArithmetic(session, part, input);
      visitChild(node.body);
      break;
    case "ArithmeticCommand":
      readArithmetic(session, node.expression, input);
      break;
    case "TestBinary":
      for (const side of [node.left, node.right]) {
        (COMPARES_NUMBERS.test(node.operator) ? readArithmeticWord : readWord)(session, side, input);
      }
      break;
    case "TestUnary":
      if (node.operator === "-v" && !/^\w+$/.test(node.operand.text)) ledger.mark("opaque");
      visitChild(node.operand);
      break;
    case "Word":
      readWord(session, node, input);
      break;
    default:
      forEachChild(node, visitChild);
  }
  return {};
}

function visitPipeline(session: Session, { commands, operators }: Pipeline, first: Stream): Stream {
  const before = session.ledger.downloads;
  let stream = first;
  for (const [position, command] of commands.entries()) {
    const output = visit(session, command, stream);
    const downloaded = first.downloaded || session.ledger.downloads > before;
    stream = { ...(operators[position] === "|&" ? {} : output), supplied: true, downloaded };
  }
  return stream;
}

function visitCommand(session: Session, { name, prefix, args }: Command, input: Stream): Stream {
  for (const item of prefix) {
    if (item.type === "Assignment") assign(session, item, input, name ? "command" : "shell");
  }
  if (!name) return {};

  const reach =
    name.value === "export" || args.some(({ text }) => /^-\w*x/.test(text)) ? "exported" : "shell";
  const declaresList = args.some(({ text }) => /^-\w*a/i.test(text));
  const argv = [readWord(session, name, input)];
  for (const item of args) {
    if (item.type === "Word") argv.push(readWord(session, item, input));
    else argv.push({ ...assign(session, item, input, reach), assigned: true });
    // `declare -a list="(…)"` expands the list that it is given as text.
    if (item.type === "Assignment" && item.value.type === "Word" && declaresList)
      session.ledger.mark("opaque");
  }

  const isRedefined = session.aliases.has(name.value) || session.functions.has(name.value);
  if (session.aliases.has(name.value)) session.ledger.hide(name.value);
  invoke(session, argv, input);
  return isRedefined ? {} : outputOf(argv, input);
}

/** Gives the assignment as one word. */
function assign(session: Session, { name, index, value }: Assignment, input: Stream, reach: Reach): Argument {
  if (index) readArithmeticWord(session, index, input);
  const words = value.type === "Word" ? [value] : value.elements;
  // In a list, `[subscript]=value` evaluates its subscript.
  if (value.type !== "Word" && words.some(({ text }) => /^\[(?!\d+\])/.test(text)))
    session.ledger.mark("opaque");

  const assigned = anyOf(words.map((word) => readWord(session, word, input)));
  if (assigned.start.startsWith("(") && /\$\(|`/.test(assigned.text)) session.ledger.mark("opaque");
  session.variables.assign(name, assigned, reach);
  return { ...literal(`${name}=${assigned.text}`), known: assigned.known, start: `${name}=` };
}

function anyOf(values: Argument[]): Argument {
  return { ...join(values), numeric: values.every(({ numeric }) => numeric) };
}
