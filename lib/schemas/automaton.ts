import { type AST, RegExpParser } from "@eslint-community/regexpp";
import type { Evaluation } from "./evaluation";
import type { Pattern } from "./pattern";

/** The text as code points, and for each lookaround already asked about, the positions where it matches. */
type Subject = { codes: number[]; matches: Map<Machine, Uint8Array>; evaluation: Evaluation };

type State = {
  /** Consumes a character that passes this test. A state without one moves on at once. */
  reads?: (code: number) => boolean;
  /** Lets the match go on only from positions where this holds. */
  guard?: (subject: Subject, position: number) => boolean;
  next: State[];
  /** The last step at which the state was entered, so that it is entered once in each. */
  enteredAt: number;
};

type Machine = { start: State; accept: State; backwards: boolean; step: number };

const MAX_STATES = 150_000;

const isWordCharacter = characterTest("\\w", "");

/**
 * Matches without backtracking what RE2 cannot: lookarounds, repeats above 1,000 and every Unicode property.
 * All paths advance together, one character at a time. A lookaround costs one more pass over the text, which
 * marks every position where it matches; for a lookahead that pass runs from the end to the start.
 */
export function compileAutomaton({ source, flags, unicode }: RegExp): Pattern {
  const pattern = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, { unicode });
  if (!unicode && /\\p\{/i.test(source)) throw new SyntaxError("mixes \\p{…} with syntax that rules it out");
  const machine = new Builder(flags).machine(pattern, false);

  return (text, evaluation) => {
    evaluation.spendPatternSteps(text.length);
    const codes = (unicode ? [...text] : text.split("")).map(
      (character) => character.codePointAt(0) as number,
    );
    return matchEnds(machine, { codes, matches: new Map(), evaluation }).includes(1);
  };
}

/** Marks each position at which a match ends, wherever it began. */
function matchEnds(machine: Machine, subject: Subject): Uint8Array {
  const { codes, matches, evaluation } = subject;
  const known = matches.get(machine);
  if (known) return known;

  const ends = new Uint8Array(codes.length + 1);
  let arrivals: State[] = [];
  for (let read = 0; read <= codes.length; read++) {
    const position = machine.backwards ? codes.length - read : read;
    const code = codes[machine.backwards ? position - 1 : position];
    const step = ++machine.step;
    const entering = arrivals;
    entering.push(machine.start);
    arrivals = [];

    for (const state of entering) {
      if (state.enteredAt === step) continue;
      state.enteredAt = step;
      if (state === machine.accept) ends[position] = 1;
      const passes = state.reads
        ? code !== undefined && state.reads(code)
        : (state.guard?.(subject, position) ?? true);
      if (passes) for (const next of state.next) (state.reads ? arrivals : entering).push(next);
    }
    evaluation.spendPatternSteps(entering.length);
  }
  matches.set(machine, ends);
  return ends;
}

/** Builds from the end to the start: each method takes the state that follows and returns its own first. */
class Builder {
  private readonly flags: string;
  private readonly tests = new Map<string, State["reads"]>();
  private readonly lookarounds = new Map<AST.Node, Machine>();
  private size = 0;

  constructor(flags: string) {
    this.flags = flags;
  }

  machine(group: { alternatives: AST.Alternative[] }, backwards: boolean): Machine {
    const accept = this.state([]);
    return { start: this.choice(group.alternatives, accept, backwards), accept, backwards, step: 0 };
  }

  private choice(alternatives: AST.Alternative[], next: State, backwards: boolean): State {
    const starts = alternatives.map(({ elements }) =>
      (backwards ? elements : elements.toReversed()).reduce(
        (rest, element) => this.element(element, rest, backwards),
        next,
      ),
    );
    return this.state(starts);
  }

  private element(element: AST.Element, next: State, backwards: boolean): State {
    switch (element.type) {
      case "Group":
      case "CapturingGroup":
        return this.choice(element.alternatives, next, backwards);
      case "Quantifier":
        return this.repetition(element, next, backwards);
      case "Assertion":
        return this.state([next], { guard: this.guard(element) });
      case "Backreference":
        throw new SyntaxError("has a backreference, which cannot be matched in linear time");
      case "Character":
        return this.state([next], { reads: (code) => code === element.value });
      default:
        if (!this.tests.has(element.raw)) this.tests.set(element.raw, characterTest(element.raw, this.flags));
        return this.state([next], { reads: this.tests.get(element.raw) });
    }
  }

  private repetition({ element, min, max }: AST.Quantifier, next: State, backwards: boolean): State {
    let start = next;
    if (max === Infinity) {
      start = this.state([next]);
      start.next.push(this.element(element, start, backwards));
    } else {
      for (let count = min; count < max; count++)
        start = this.state([next, this.element(element, start, backwards)]);
    }
    for (let count = 0; count < min; count++) start = this.element(element, start, backwards);
    return start;
  }

  private guard(assertion: AST.Assertion): State["guard"] {
    switch (assertion.kind) {
      case "start":
        return (_, position) => position === 0;
      case "end":
        return ({ codes }, position) => position === codes.length;
      case "word":
        return ({ codes }, position) => {
          const isBoundary =
            isWordCharacter(codes[position - 1] ?? 0) !== isWordCharacter(codes[position] ?? 0);
          return isBoundary !== assertion.negate;
        };
      default: {
        const machine =
          this.lookarounds.get(assertion) ?? this.machine(assertion, assertion.kind === "lookahead");
        this.lookarounds.set(assertion, machine);
        return (subject, position) => (matchEnds(machine, subject)[position] === 1) !== assertion.negate;
      }
    }
  }

  private state(next: State[], { reads, guard }: Pick<State, "reads" | "guard"> = {}): State {
    if (++this.size > MAX_STATES) throw new SyntaxError("repeats too often to be matched");
    return { reads, guard, next, enteredAt: 0 };
  }
}

/** The native engine knows every character class, and cannot backtrack on a single character. */
function characterTest(characterClass: string, flags: string): (code: number) => boolean {
  const native = new RegExp(characterClass, flags);
  const test = (code: number) => native.test(String.fromCodePoint(code));
  const ascii = Array.from({ length: 128 }, (_, code) => test(code));
  return (code) => ascii[code] ?? test(code);
}
