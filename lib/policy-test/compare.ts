import { type Concern, concerns, denies } from "@/lib/flow/concerns";
import type { Explanation, RuleExplanation } from "@/lib/gate/explain";
import { canonicalJson } from "@/lib/json/canonical";
import type { FlowDetails } from "@/lib/records/entry";
import type { Expectation } from "./case-schema";

const CAUSES: Record<Explanation["settledBy"], string> = {
  agent: "the agent is paused or revoked",
  pause: "calls to the tool are paused",
  grant: "the agent has no grant for the tool",
  pin: "the tool is quarantined or withheld",
  schema: "the arguments do not fit the tool's schema",
  pseudonym: "it would write a pseudonym that its run never received",
  flow: "flow control says so",
  rule: "a rule says so",
  default: "no rule gives a verdict, so the default for its effect applies",
  history: "an identical call has an unknown outcome",
};

/** One line for each expectation that is not met. */
export function mismatches(expected: Expectation, actual: Explanation, shown = ""): string[] {
  const reasons = reasonsOf(actual);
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
    ["reason", expected.reason, reasons.join(", "), reasons.includes(expected.reason ?? "")],
    ["zone", expected.zone, actual.zone?.value],
    ["shown", expected.shown, shown, shown.includes(expected.shown ?? "")],
    ["effect", expected.effect, actual.effect?.value],
    ["message", expected.message, told, told.includes(expected.message ?? "")],
    ["arguments", wantedArguments, sentArguments],
  ];
  return checks
    .filter(([, wanted, got, isMet = wanted === got]) => wanted !== undefined && !isMet)
    .map(([key, wanted, got]) => `${key}: expected ${wanted}, got ${got || "none"}`);
}

export function explain(explanation: Explanation): string[] {
  const { verdict, settledBy, decidingRules, effect, flow, rules } = explanation;
  const cause = settledBy === "rule" ? `${CAUSES.rule}: ${decidingRules.join(", ")}` : CAUSES[settledBy];
  const told = toldOf(explanation);
  return [
    `The verdict is ${verdict} because ${cause}.`,
    ...(effect ? [`The call's effect is ${effect.value}.`] : []),
    ...(flow ? explainFlow(flow) : []),
    ...rules.map(explainRule),
    ...(told ? [`The agent is told: ${told}`] : []),
  ];
}

/** A refused call has no reasons to hold it, so its own are the rows that refuse. */
export function reasonsOf({ told, reasons, flow }: Explanation): string[] {
  if (told.code !== "FLOW_DENIED" || !flow) return reasons;
  return flow.concerns.filter((row) => denies(row as Concern) && !flow.overridden?.includes(row));
}

function explainFlow({ concerns: rows, overridden, from }: FlowDetails): string[] {
  return rows.map((row) => {
    const tools = [...new Set(from.filter(({ concern }) => concern === row).map(({ tool }) => tool))];
    const cause = tools.length > 0 ? ` Cause: ${tools.join(", ")}.` : "";
    return `Flow ${row}${overridden?.includes(row) ? " (overridden)" : ""}: ${concerns[row as Concern]}${cause}`;
  });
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
