import { type ASTNode, Environment, type ParseError } from "@marcbachmann/cel-js";
import { RE2JS } from "re2js";
import { type Facts, factFields, NO_FACTS } from "@/lib/facts/facts";
import type { JsonObject } from "@/lib/json/value";
import { toCel } from "./cel-values";
import { RuleFailure } from "./failure";
import type { ModelCall } from "./model-rules";
import { TIME_PARTS, type WallClock, wallClockOf } from "./time-zones";
import { modelVariableFields, variableFields } from "./variables";

const FACT_GROUPS = Object.keys(factFields) as (keyof Facts)[];

/** All that a rule can know about a call. */
export interface RuleInput {
  agent: { id: string; name: string; team: string };
  run: { id: string; subject?: string; claims?: JsonObject };
  tool: { name: string; source: string; effect: string; zone: string };
  args: JsonObject;
  facts: Facts;
  /** Milliseconds since the epoch. */
  now: number;
}

/** A `RuleInput` in the form that expressions read. */
export type Variables = Record<string, unknown>;

export type Expression = (variables: Variables) => unknown;

export type Compiled =
  { evaluate: Expression } | { mistake: { message: string; start?: number; end?: number } };

const LINEAR_MATCHES = "matchesInLinearTime";
const ON_WALL_CLOCK = "OnWallClock";
const LONGEST_PATTERN = 1000;

const ARITHMETIC = {
  "+": (a: number, b: number) => a + b,
  "-": (a: number, b: number) => a - b,
  "*": (a: number, b: number) => a * b,
  "/": (a: number, b: number) => a / b,
  "%": (a: number, b: number) => a % b,
};

/** CEL as Gatehouse's rules speak it: typed variables, and regular expressions that take linear time. */
export class RuleLanguage {
  readonly #environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false });
  readonly #patterns = new Map<string, RE2JS>();
  readonly #wallClocks = new Map<string, WallClock>();
  /** The library knows a typed value by its class. */
  readonly #emptyFacts: Variables = {};
  readonly #classes = new Map<string, new () => object>();
  #forModels: RuleLanguage | undefined;

  constructor(subject: "tools" | "models" = "tools") {
    const environment = this.#environment;
    for (const [name, fields] of Object.entries(subject === "tools" ? variableFields : modelVariableFields)) {
      environment.registerVariable(name, this.#declare(name, fields));
    }
    if (subject === "tools") {
      const groups = Object.entries(factFields).map(([name, fields]) => [
        name,
        { type: this.#declare(name, fields) },
      ]);
      environment
        .registerVariable("facts", this.#declare("facts", Object.fromEntries(groups)))
        .registerVariable("args", "map<string, dyn>");
    }
    environment
      .registerVariable("now", "google.protobuf.Timestamp")
      .registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text: string, pattern: string) =>
        (this.#patterns.get(pattern) ?? compilePattern(pattern)).test(text),
      );

    for (const [name, partOf] of Object.entries(TIME_PARTS)) {
      const method = `google.protobuf.Timestamp.${name}${ON_WALL_CLOCK}`;
      environment
        .registerFunction(`${method}(): int`, (moment: Date) => BigInt(partOf(moment)))
        .registerFunction(`${method}(string): int`, (moment: Date, zone: string) =>
          BigInt(partOf((this.#wallClocks.get(zone) ?? wallClockOf(zone))(moment))),
        );
    }

    // Numbers from JSON are doubles, and nobody should have to write `args.amount * 2.0`.
    for (const [operator, apply] of Object.entries(ARITHMETIC)) {
      const onMixed = (a: number | bigint, b: number | bigint) => apply(Number(a), Number(b));
      environment.registerOperator(`double ${operator} int: double`, onMixed);
      environment.registerOperator(`int ${operator} double: double`, onMixed);
    }
    environment
      .registerOperator("double % double: double", ARITHMETIC["%"])
      .registerOperator("double == int", (a: number, b: bigint) => a <= b && a >= b);
  }

  /** The same language, with the variables of a model call in place of a tool call's. */
  get forModels(): RuleLanguage {
    this.#forModels ??= new RuleLanguage("models");
    return this.#forModels;
  }

  /** `resultTypes` lists what it may give, if that matters. An expression of a type unknown until it runs passes. */
  compile(source: string, resultTypes?: string[]): Compiled {
    try {
      // Checked as it was written, so that messages speak of `matches`.
      const { error, type = "dyn" } = this.#environment.check(source);
      if (error) throw error;
      if (resultTypes && type !== "dyn" && !resultTypes.includes(type)) {
        return {
          mistake: { message: `must give a ${resultTypes[0]}, not a ${type}`, start: 0, end: source.length },
        };
      }
      const evaluate = this.#environment.parse(source);
      this.#redirectCalls(evaluate.ast);
      return { evaluate };
    } catch (error) {
      const { summary, message, range } = error as ParseError;
      return { mistake: { message: summary ?? message, ...range } };
    }
  }

  variablesOf(input: RuleInput): Variables {
    const { agent, run, now } = this.#callerVariables(input);
    const tool = this.#typed("tool", input.tool);
    return { agent, run, now, tool, facts: this.#typedFacts(input.facts), args: toCel(input.args) };
  }

  variablesOfModelCall(call: ModelCall, tokens: { input: number; output: number; total: number }): Variables {
    const { bytes, messages, stream, tools, userText, maxTokens = 0, findings } = call.facts;
    return {
      ...this.#callerVariables(call),
      model: this.#typed("model", { provider: call.provider, name: call.model.toLowerCase() }),
      request: this.#typed("request", {
        bytes,
        messages,
        stream,
        tools,
        userText,
        maxTokens: Math.max(maxTokens, 0),
      }),
      tokens: this.#typed("tokens", tokens),
      findings: this.#typed("findings", findings),
    };
  }

  #callerVariables({ agent, run, now }: Pick<RuleInput, "agent" | "run" | "now">): Variables {
    return {
      agent: this.#typed("agent", agent),
      run: this.#typed("run", { id: run.id, subject: run.subject, claims: toCel(run.claims ?? {}) }),
      now: new Date(now),
    };
  }

  /** Most groups of most calls are empty, and those are shared. */
  #typedFacts(facts: Facts): object {
    const groups: Variables = {};
    for (const name of FACT_GROUPS) {
      const isEmpty = facts[name] === NO_FACTS[name];
      if (isEmpty) this.#emptyFacts[name] ??= this.#typed(name, facts[name]);
      groups[name] = isEmpty ? this.#emptyFacts[name] : this.#typed(name, facts[name]);
    }
    return this.#typed("facts", groups);
  }

  #declare(name: string, fields: Record<string, { type: string }>): string {
    const typeName = `gatehouse.${name}`;
    const ctor = class {};
    const types = Object.entries(fields).map(([field, { type }]) => [field, type]);
    this.#environment.registerType(typeName, { ctor, fields: Object.fromEntries(types) });
    this.#classes.set(name, ctor);
    return typeName;
  }

  #typed(name: string, values: object): object {
    const Typed = this.#classes.get(name) ?? Object;
    return Object.assign(new Typed(), values);
  }

  /**
   * The library's `matches` backtracks, and its parts of a timestamp go wrong around the machine's own daylight
   * saving. They cannot be replaced, so each call to them is pointed at ours.
   */
  #redirectCalls(node: unknown): void {
    if (Array.isArray(node)) {
      for (const child of node) this.#redirectCalls(child);
    }
    if (!isNode(node)) return;
    if (node.op === "rcall") {
      const [name, , [argument]] = node.args;
      if (name === "matches") {
        node.args[0] = LINEAR_MATCHES;
        prepare(this.#patterns, argument, compilePattern);
      } else if (Object.hasOwn(TIME_PARTS, name) && (argument || name === "getDayOfYear")) {
        node.args[0] = `${name}${ON_WALL_CLOCK}`;
        prepare(this.#wallClocks, argument, wallClockOf);
      }
    }
    this.#redirectCalls(node.args);
  }
}

/** An argument that is written out is prepared once, and a mistake in it is found with its place. */
function prepare<Prepared>(
  known: Map<string, Prepared>,
  argument: ASTNode | undefined,
  make: (text: string) => Prepared,
): void {
  if (argument?.op !== "value") return;
  const text = String(argument.args);
  try {
    if (!known.has(text)) known.set(text, make(text));
  } catch (error) {
    throw Object.assign(error as Error, { range: argument.range });
  }
}

function isNode(value: unknown): value is ASTNode {
  return typeof value === "object" && value !== null && "op" in value;
}

function compilePattern(pattern: string): RE2JS {
  try {
    if (pattern.length > LONGEST_PATTERN) throw new Error(`it is over ${LONGEST_PATTERN} characters long`);
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new RuleFailure("bad_pattern", `Not an RE2 regular expression: ${(error as Error).message}`);
  }
}
