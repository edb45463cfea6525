import { noteUrlsAmong } from "./hosts";
import { MOST_WORDS } from "./limits";
import { ProgramCall } from "./program-call";
import { type Argument, join, type Stream } from "./programs/argument";
import {
  type Grammar,
  isHarmful,
  parseArguments,
  roleAt,
  takesTheRest,
  takesValue,
} from "./programs/options";
import { grammarOf } from "./programs/table";
import { namesIn, type Usage } from "./programs/usage";
import type { Session } from "./session";
import { readWrittenScript } from "./written-scripts";

const SYSTEM_PROGRAM = /^(\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/)?[^/]+$/;
const NEEDS_NO_QUOTES = /^[\w@%+=:,./~^-]+$/;

/** Notes what running a program with these arguments would do. */
export function invoke(session: Session, argv: Argument[], input: Stream): void {
  const { ledger } = session;
  const [path, ...args] = argv;
  if (!path) return;

  const named = session.variables.commandIn(path);
  if (named) {
    ledger.mark("opaque");
    ledger.descend(path.text.length, () => invoke(session, [...named, ...args], input));
    // Had the assignment been skipped, the next word would be the program.
    if (args[0]?.known && grammarOf(nameOf(args[0]) ?? "")) invoke(session, args, input);
    return;
  }

  const program = nameOf(path);
  // `time -v curl` parses with `-v` as the program, but a shell without that keyword would run curl.
  if (!program || program.startsWith("-") || args.length > MOST_WORDS) {
    ledger.hide(path.text);
    if (path.downloaded) ledger.mark("runsDownload");
    return;
  }

  const line = [program, ...args.map(quote)].join(" ");
  ledger.add("programs", program);
  ledger.add("commands", line);
  if (input.downloaded || args.some(({ downloaded }) => downloaded)) ledger.add("downloadReaders", program);

  // Such as the line that `xargs` gives to `sh -c`.
  if (program.includes("{}")) ledger.hide(path.text);

  const grammar = grammarOf(program);
  ledger.during({ program, args, input, folders: session.files.folders, isKnown: Boolean(grammar) }, () => {
    // Any file can be named `ls`. It is still read as ls, in case it is the real one.
    if (!SYSTEM_PROGRAM.test(path.text)) {
      session.files.use("script", path);
      readWrittenScript(session, path);
    }
    if (!SYSTEM_PROGRAM.test(path.text) || !path.text.endsWith(program)) ledger.raise("destructive");

    if (grammar) ledger.descend(line.length, () => apply(session, grammar, program, args, input));
    else applyUnknown(session, args);
  });
}

/** In lower case, since macOS and Windows find `CURL` too. */
function nameOf({ text, known, words }: Argument): string | undefined {
  const name = text.slice(text.lastIndexOf("/") + 1);
  const isSure = known || (words === "one" && text.includes("/") && /^[\w.+-]+$/.test(name));
  // zsh looks `=curl` up as curl.
  return isSure ? name.toLowerCase().replace(/^=|\.exe$/g, "") : undefined;
}

function quote({ text, known }: Argument): string {
  const isPlain = NEEDS_NO_QUOTES.test(text) || (!known && !/[\s']/.test(text));
  return isPlain ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function applyUnknown({ ledger }: Session, args: Argument[]): void {
  ledger.raise("destructive");
  noteUrlsAmong(ledger, args);
}

function apply(session: Session, grammar: Grammar, name: string, args: Argument[], input: Stream): void {
  const { ledger, files } = session;
  const { usage } = grammar;
  if (args.length === 1 && args[0]?.known && namesIn(usage.version).includes(args[0].text)) return;

  const parsed = parseArguments(grammar, args);
  const call = new ProgramCall(session, parsed, input, (argv) => invoke(session, argv, input));
  const { folders } = files;
  ledger.raise(usage.effect);
  for (const mark of usage.marks ?? []) ledger.mark(mark);
  if (parsed.unsure && dependsOnOptions(usage)) ledger.raise("destructive");

  for (const { kind, value } of parsed.options) {
    // A value that turns into several words could put another program first.
    if (value?.words === "any" && usage.operands?.some(takesTheRest)) ledger.mark("opaque");
    if (kind === "unsafe" || (!kind && (usage.closed || usage.subcommands))) ledger.raise("destructive");
    if (value && takesValue(kind)) call.use(kind, value);
  }
  if (!parsed.options.some(({ kind }) => kind === "reports")) applyOperands(call, usage);
  usage.inspect?.(call);

  if (grammar.subcommands) applySubcommand(session, grammar, name, parsed.operands, input);
  else if (usage.effect === "destructive" && !usage.operands) noteUrlsAmong(ledger, args);
  if (call.workedElsewhere) files.folders = folders;
}

function applySubcommand(
  session: Session,
  grammar: Grammar,
  name: string,
  operands: Argument[],
  input: Stream,
) {
  // `cargo +nightly publish` chooses a toolchain first.
  const [word, ...args] = operands[0]?.text.startsWith("+") ? operands.slice(1) : operands;
  if (operands[0] !== word) session.ledger.raise("destructive");
  if (!word) return;
  // Only the first level decides what kind of thing is done. Below it, a word is as often a name.
  if (!word.known && !name.includes(" ")) session.ledger.hide(word.text);
  session.ledger.step.subcommand ??= word.text;

  const fullName = `${name} ${word.text}`;
  if (word.known) session.ledger.add("subcommands", fullName);
  const inner = grammar.subcommands?.get(word.text) ?? grammar.otherwise;
  if (inner) apply(session, inner, fullName, args, input);
  else applyUnknown(session, operands);
}

function applyOperands(call: ProgramCall, usage: Usage): void {
  const { operands } = call;
  const skipped = usage.patternOptions && call.has(usage.patternOptions) ? 1 : 0;

  for (const [position, operand] of operands.entries()) {
    const role = roleAt(usage, position + skipped);
    if (takesTheRest(role)) {
      const rest = operands.slice(position);
      if (role === "line") call.use("shell", join(rest));
      else call.run(usage.takesEnvironment ? afterEnvironment(call, rest) : rest);
      return;
    }
    call.use(role, operand);
    // A word that turns into several takes the later places too.
    const next = roleAt(usage, position + skipped + 1);
    if (operand.words === "one" || next === role) continue;
    if (takesTheRest(next)) call.mark("opaque");
    else call.use(next, operand);
  }
}

function afterEnvironment(call: ProgramCall, words: Argument[]): Argument[] {
  const end = words.findIndex(
    (word) => word.text !== "-" && (word.words !== "one" || !word.start.includes("=")),
  );
  const settings = end < 0 ? words : words.slice(0, end);
  call.use("environment", ...settings.filter(({ text }) => text !== "-"));
  return words.slice(settings.length);
}

/** Whether some option could make it do more than it does without. */
function dependsOnOptions({ unsafe, closed, inspect, subcommands, options = {} }: Usage): boolean {
  return Boolean(unsafe || closed || inspect || subcommands) || Object.values(options).some(isHarmful);
}
