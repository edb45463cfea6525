import { type Argument, literal, mayStartWith, slice } from "./argument";
import { byName, namesIn, type Role, type Usage } from "./usage";

export interface Option {
  name: string;
  /** Absent if the usage does not list it. */
  kind?: Role | "flag" | "unsafe" | "reports";
  value?: Argument;
}

export interface Parsed {
  options: Option[];
  operands: Argument[];
  /** An expansion could turn into an option that is not among these. */
  unsure: boolean;
}

/** A usage with its lists made into maps. */
export interface Grammar {
  usage: Usage;
  kinds: Map<string, NonNullable<Option["kind"]>>;
  subcommands?: Map<string, Grammar>;
  otherwise?: Grammar;
}

export function compile(usage: Usage): Grammar {
  const all = <Kind>(list: string | undefined, kind: Kind) =>
    namesIn(list).map((name) => [name, kind] as const);
  const subcommands = [...byName(usage.subcommands)].map(([name, inner]) => [name, compile(inner)] as const);
  return {
    usage,
    // In order of risk, since an abbreviation is taken for the first name that it fits.
    kinds: new Map<string, NonNullable<Option["kind"]>>([
      ...all(usage.unsafe, "unsafe" as const),
      ...byName(usage.options),
      ...all(usage.values, "text" as const),
      ...all(usage.flags, "flag" as const),
      ...all(usage.reports, "reports" as const),
    ]),
    subcommands: usage.subcommands && new Map(subcommands),
    otherwise: usage.otherwise && compile(usage.otherwise),
  };
}

export function takesValue(kind: Option["kind"]): kind is Role {
  return kind !== undefined && kind !== "flag" && kind !== "unsafe" && kind !== "reports";
}

export function isHarmful(role: Role): boolean {
  return role !== "text" && role !== "reads";
}

export function roleAt({ operands = [] }: Usage, position: number): Role {
  return operands[position] ?? operands.at(-1) ?? "text";
}

export function takesTheRest(role: Role): boolean {
  return role === "argv" || role === "line";
}

/** Reads arguments as getopt does: clusters, attached values, abbreviations, and options among operands. */
export function parseArguments({ usage, kinds }: Grammar, given: Argument[]): Parsed {
  if (usage.freeForm) return { options: [], operands: given, unsure: false };
  const args = usage.bareCluster ? withDashes(kinds, given) : given;
  const parsed: Parsed = { options: [], operands: [], unsure: false };
  let followsUnlisted = false;

  for (let position = 0; position < args.length; position++) {
    const argument = args[position] as Argument;
    if (argument.known && argument.text === "--") {
      const rest = args.slice(position + 1);
      // An option that is not listed may take `--` as its value, and then options go on.
      if (followsUnlisted && !usage.operands?.some(takesTheRest)) {
        parsed.unsure ||= rest.some((later) => mayStartWith(later, "-"));
      }
      return { ...parsed, operands: parsed.operands.concat(rest) };
    }

    if (!argument.start.startsWith("-") || (argument.known && argument.text === "-")) {
      parsed.unsure ||= !argument.known && mayStartWith(argument, "-");
      if (usage.optionsFirst || usage.subcommands || takesTheRest(roleAt(usage, parsed.operands.length))) {
        return { ...parsed, operands: parsed.operands.concat(args.slice(position)) };
      }
      parsed.operands.push(argument);
      followsUnlisted = false;
      continue;
    }

    const options = optionsIn(kinds, argument);
    const last = options.at(-1);
    parsed.unsure ||= !argument.known && (argument.words === "any" || !last?.value);
    if (last && takesValue(last.kind) && !last.value) {
      const value = args[++position] ?? literal("");
      // What looks like an abbreviation may be a flag in its own right, which leaves the next word alone.
      const isGuess = last.name.startsWith("--") && last.name !== argument.text;
      parsed.unsure ||=
        value.words !== "one" || (isGuess && mayStartWith(value, "-")) || looksHarmful(kinds, value);
      last.value = value;
    }
    for (const option of options) parsed.options.push(option);
    if (last?.value && last.name === usage.commandOption) {
      return { ...parsed, operands: [last.value, ...args.slice(position + 1)] };
    }
    followsUnlisted = last?.kind === undefined && !last?.value;
  }
  return parsed;
}

/** A value that is also a harmful option does its harm wherever the option before it takes no value. */
function looksHarmful(kinds: Grammar["kinds"], value: Argument): boolean {
  if (!/^--?\w/.test(value.start)) return false;
  const kind = optionsIn(kinds, value)[0]?.kind;
  return kind === "unsafe" || (takesValue(kind) && isHarmful(kind));
}

function optionsIn(kinds: Grammar["kinds"], argument: Argument): Option[] {
  return argument.start.startsWith("--") ? [longOption(kinds, argument)] : cluster(kinds, argument);
}

function longOption(kinds: Grammar["kinds"], argument: Argument): Option {
  const equals = argument.start.indexOf("=");
  const given = equals < 0 ? argument.text : argument.text.slice(0, equals);
  const name = kinds.has(given) ? given : ([...kinds.keys()].find((full) => full.startsWith(given)) ?? given);
  return { name, kind: kinds.get(name), value: equals < 0 ? undefined : slice(argument, equals + 1) };
}

function cluster(kinds: Grammar["kinds"], argument: Argument): Option[] {
  if (kinds.has(argument.text)) return [{ name: argument.text, kind: kinds.get(argument.text) }];

  const options: Option[] = [];
  for (let position = 1; position < argument.start.length; position++) {
    const name = `-${argument.start[position]}`;
    const kind = kinds.get(name);
    if (takesValue(kind) && position + 1 < argument.text.length) {
      return [...options, { name, kind, value: slice(argument, position + 1) }];
    }
    options.push({ name, kind });
  }
  return options;
}

function withDashes(kinds: Grammar["kinds"], args: Argument[]): Argument[] {
  const [first, ...rest] = args;
  if (!first?.known || !/^[a-z]+$/i.test(first.text)) return args;
  let taken = 0;
  const options = [...first.text].flatMap((letter) => {
    const values = takesValue(kinds.get(`-${letter}`)) ? rest.slice(taken, ++taken) : [];
    return [literal(`-${letter}`), ...values];
  });
  return options.concat(rest.slice(taken));
}
