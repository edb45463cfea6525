import { NO_FACTS } from "@/lib/facts/facts";
import type { RuleInput, Variables } from "@/lib/policy/cel";
import type { Evaluation } from "@/lib/policy/evaluate";
import { RuleFailure } from "@/lib/policy/failure";
import type { Read } from "@/lib/policy/reads";
import type { Path } from "@/lib/policy/syntax";
import type { Doubt } from "./doubts";
import type { RecordedCall } from "./history";
import { type Gap, type Kept, keptFacts } from "./kept";
import type { Plan, PlannedRule } from "./plan";

const CANNOT_TELL = "cannot_tell";

/**
 * What the rules of one stage can know of a recorded call. Reading into a gap is an error to CEL, whose `&&`, `||`,
 * `exists` and `all` already give an answer in spite of an error exactly when its operand does not matter.
 */
export class Viewpoint {
  readonly #plan: Plan;
  readonly #kept: Kept;
  readonly #input: RuleInput;
  readonly #gaps: Gap[];
  #hasFacts = false;
  #variables: Variables | undefined;

  constructor(plan: Plan, call: RecordedCall, kept: Kept, zone: string, furtherGaps: Gap[] = []) {
    const { agentId, runId, details } = call;
    const { agent, tool } = plan;
    const isMinted = runId !== agentId;
    const gaps = [...kept.gaps, ...furtherGaps];
    const hide = (doubt: Doubt, hides: Gap["hides"], ...path: Path) => gaps.push({ path, hides, doubt });
    if (isMinted) hide("run", details.triedBy ? "presence" : "value", "run", "subject");
    if (isMinted) hide("run", "value", "run", "claims");
    if (!agent) for (const field of ["name", "team"]) hide("removed", "value", "agent", field);

    this.#plan = plan;
    this.#kept = kept;
    this.#gaps = gaps;
    this.#input = {
      agent: agent ?? { id: agentId, name: "", team: "" },
      run: { id: runId, subject: isMinted ? "" : undefined },
      tool: { name: call.tool, source: tool?.sourceName ?? "", effect: details.effect ?? "", zone },
      args: kept.args,
      facts: NO_FACTS,
      now: call.at,
    };
  }

  /** Has to be awaited before `evaluate`, for rules that `readsFacts`. */
  async findFacts(): Promise<void> {
    const { tool } = this.#plan;
    if (this.#hasFacts || !tool) return;
    this.#hasFacts = true;
    const { facts, gaps } = await keptFacts(this.#kept, tool);
    this.#input.facts = facts;
    this.#gaps.push(...gaps);
    this.#variables = undefined;
  }

  /** `run` evaluates these rules. Gives a doubt instead if one of them came to depend on a gap. */
  evaluate<Result extends { evaluations: Evaluation[] }>(
    rules: PlannedRule[],
    run: (variables: Variables) => Result,
  ): Result | Doubt {
    const reads = rules.length === 1 ? (rules[0] as PlannedRule).reads : rules.flatMap((rule) => rule.reads);
    const { language } = this.#plan;
    const hidden = this.#gaps.flatMap((gap) => reads.flatMap((read) => this.#overlap(gap, read) ?? []));
    if (hidden.length === 0) {
      this.#variables ??= language.variablesOf(this.#input);
      return run(this.#variables);
    }

    const variables = language.variablesOf(this.#input);
    let touched: Doubt | undefined;
    // The longest first, so that the way to each is still open.
    for (const { path, doubt } of hidden.sort((a, b) => b.path.length - a.path.length)) {
      makeUnreadable(variables, path, () => {
        touched ??= doubt;
        throw new RuleFailure(CANNOT_TELL, "The trace does not keep this value.");
      });
    }
    const result = run(variables);
    return touched && result.evaluations.some(({ failure }) => failure) ? touched : result;
  }

  /** The place that has to be unreadable for this read to learn nothing of this gap. */
  #overlap({ path, hides, doubt }: Gap, read: Read): { path: Path; doubt: Doubt } | undefined {
    const shared = Math.min(path.length, read.path.length);
    for (let step = 0; step < shared; step++) if (path[step] !== read.path[step]) return undefined;

    if (read.path.length <= path.length) {
      const asksAboutGap = hides === "presence" && read.path.length === path.length;
      return read.needsValue || asksAboutGap ? { path: read.path, doubt } : undefined;
    }
    if (hides !== "others") return { path, doubt };
    const member = read.path[shared] as string;
    return Object.hasOwn(this.#kept.args, member) ? undefined : { path: [...path, member], doubt };
  }
}

/** The error must not be one of the library's own, which `.?` would take for an absent value. */
function makeUnreadable(variables: Variables, path: Path, refuse: () => never): void {
  let holder: unknown = variables;
  for (const step of path.slice(0, -1)) {
    holder = holder instanceof Map ? Map.prototype.get.call(holder, step) : (holder as Variables)?.[step];
  }

  const name = path.at(-1) as string;
  if (holder instanceof Map) {
    const get = holder.get.bind(holder);
    holder.get = (key) => (key === name ? refuse() : get(key));
  } else if (typeof holder === "object" && holder !== null) {
    Object.defineProperty(holder, name, { get: refuse, configurable: true });
  }
}
