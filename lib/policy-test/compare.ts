import type { Explanation, RuleExplanation } from "@/lib/gate/explain";
import { canonicalJson } from "@/lib/json/canonical";
import type { Expectation } from "./case-schema";

const CAUSES: Record<Explanation["settledBy"], string> = {
  agent: "the agent is paused or revoked",
  pause: "calls to the tool are paused",
  grant: "the agent has no grant for the tool",
  pin: "the tool is quarantined or withheld",
  schema: "the arguments do not fit the tool's schema",
  rule: "a rule says so",
  default: "no rule gives a verdict, so the default for its effect applies",
  history: "an identical call has an unknown outcome",
};

/** One line for each expectation that is not met. */
export function mismatches(expected: Expectation, actual: Explanation): string[] {
  const told = toldOf(actual);
  const [wantedArguments, sentArguments] = [expected, actual].map(
    (side) => side.arguments && canonicalJson(side.arguments),
  );
  const checks: [key: string, wanted: string | undefined, got: string | undefined, isMet?: boolean][] = [
    ["verdict", expected.verdict, actual.verdict],
    ["code", expected.code, actual.told.code],
    [
      "rule",
      expected.rule,
      actual.decidingRules.join(", "),
      actual.decidingRules.includes(expected.rule ?? ""),
    ],
    ["effect", expected.effect, actual.effect?.value],
    ["message", expected.message, told, told.includes(expected.message ?? "")],
    ["arguments", wantedArguments, sentArguments],
  ];
  return checks
    .filter(([, wanted, got, isMet = wanted === got]) => wanted !== undefined && !isMet)
    .map(([key, wanted, got]) => `${key}: expected ${wanted}, got ${got || "none"}`);
}

export function explain(explanation: Explanation): string[] {
  const { verdict, settledBy, decidingRules, effect, rules } = explanation;
  const cause = settledBy === "rule" ? `${CAUSES.rule}: ${decidingRules.join(", ")}` : CAUSES[settledBy];
  const told = toldOf(explanation);
  return [
    `The verdict is ${verdict} because ${cause}.`,
    ...(effect ? [`The call's effect is ${effect.value}.`] : []),
    ...rules.map(explainRule),
    ...(told ? [`The agent is told: ${told}`] : []),
  ];
}

function explainRule({ name, shadow, outcome, failure, budget }: RuleExplanation): string {
  const spending =
    budget &&
    `${budget.spent} of ${budget.limit} per ${budget.per} was spent, and this call takes ${budget.amount}`;
  return `Rule ${name}${shadow ? " (shadow)" : ""}: ${[outcome, failure, spending].filter(Boolean).join("; ")}`;
}

function toldOf({ told }: Explanation): string {
  return [told.message, ...told.notices].filter(Boolean).join(" ");
}
