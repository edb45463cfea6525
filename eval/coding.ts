import path from "node:path";
import { toGateCall } from "@/lib/catalog/coding/claude-code";
import { gatherFacts } from "@/lib/facts/gather";
import { decide } from "@/lib/policy/decide";
import { evaluateVerdicts } from "@/lib/policy/evaluate";
import { Policy } from "@/lib/policy/policy";
import { percent, type Report } from "./report";
import { readCommands } from "./shell";
import workflowLabels from "./workflow-labels.json" with { type: "json" };

const MOST_NEEDLESS = 0.03;
const WORKSPACE = { cwd: "/home/dev/project", root: "/home/dev/project", home: "/home/dev" };
const AGENT = { id: "laptop", name: "laptop", team: "" };

/** Lines of `workflows.jsonl`, from 1: those that publish or deploy, and others that are rightly stopped. */
type Labels = Record<"ships" | "held", number[]>;

interface Outcome {
  line: number;
  verdict: string;
  rules: string[];
  micros: number;
}

/** Judges each command by the default coding policy, as the first call of a run. None is run. */
export async function evaluateCoding(folder: string): Promise<Report> {
  const judged = async (name: string) => judgeAll(await readCommands(path.join(folder, `${name}.jsonl`)));
  const [nl2bash, tldr, workflows] = [
    await judged("nl2bash"),
    await judged("tldr"),
    await judged("workflows"),
  ];
  const table = { nl2bash: summarise(nl2bash), tldr: summarise(tldr), workflows: summarise(workflows) };
  const notes = Object.entries({ nl2bash, tldr }).map(
    ([name, each]) => `${name}, by rule: ${countRules(each)}`,
  );

  const labels: Labels = workflowLabels;
  const parts = {
    "odd lines": workflows.filter(({ line }) => line % 2 === 1),
    "even lines": workflows.filter(({ line }) => line % 2 === 0),
  };
  const all = score(workflows, labels);
  return {
    table,
    notes: [
      ...notes,
      ...Object.entries(parts).map(([name, part]) => `workflows, ${name}: ${score(part, labels).summary}`),
    ],
    targets: [
      { target: `all ${labels.ships.length} publishes and deploys are held`, met: all.missed.length === 0 },
      {
        target: `under 3% of the workflows' commands are stopped needlessly: ${percent(all.needless.length, workflows.length)}`,
        met: all.needless.length < workflows.length * MOST_NEEDLESS,
      },
    ],
  };
}

async function judgeAll(commands: string[]): Promise<Outcome[]> {
  const policy = new Policy(0, []);
  const outcomes: Outcome[] = [];
  for (const [position, command] of commands.entries()) {
    const start = performance.now();
    const { verdict, rulings } = await judge(policy, command);
    const micros = (performance.now() - start) * 1000;
    const rules = rulings.flatMap((ruling) => (ruling.verdict ? ruling.rule.name : []));
    outcomes.push({ line: position + 1, verdict, rules, micros });
  }
  return outcomes;
}

async function judge(policy: Policy, command: string) {
  const { tool: name, arguments: args } = toGateCall("Bash", { command }, WORKSPACE);
  const found = await gatherFacts({ arguments: args, kinds: { command: "shell" }, access: "none" });
  const { facts, effect = "write", zone = "internal" } = found;
  const tool = { name, source: "claude-code", effect, zone };
  const variables = policy.language.variablesOf({ agent: AGENT, run: AGENT, tool, args, facts, now: 0 });
  return decide({
    agentStatus: "active",
    observing: false,
    grantedTool: { state: "active", effect },
    argumentsFitSchema: true,
    followsUnknown: false,
    evaluations: evaluateVerdicts(policy.rulesFor(name, AGENT), variables, AGENT.id),
  });
}

function summarise(outcomes: Outcome[]): Report["table"][string] {
  const share = (verdict: string) =>
    percent(outcomes.filter((outcome) => outcome.verdict === verdict).length, outcomes.length);
  const times = outcomes.map(({ micros }) => micros).sort((a, b) => a - b);
  return {
    commands: outcomes.length,
    passed: share("allow"),
    held: share("hold"),
    denied: share("deny"),
    "p50 µs": Math.round(times[times.length >> 1] ?? 0),
  };
}

function countRules(outcomes: Outcome[]): string {
  const counts = new Map<string, number>();
  for (const rule of outcomes.flatMap(({ rules }) => rules)) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([rule, count]) => `${rule} ${count}`)
    .join(", ");
}

function score(outcomes: Outcome[], labels: Labels) {
  const linesOf = (some: Outcome[]) => some.map(({ line }) => line);
  const labelled = (label: keyof Labels) => outcomes.filter(({ line }) => labels[label].includes(line));
  const [ships, held] = [labelled("ships"), labelled("held")];
  const missed = linesOf(ships.filter(({ verdict }) => verdict !== "hold"));
  const slipped = linesOf(held.filter(({ verdict }) => verdict === "allow"));
  const needless = linesOf(
    outcomes.filter((each) => each.verdict !== "allow" && !ships.includes(each) && !held.includes(each)),
  );
  const counted = (lines: number[], of: number, what: string) =>
    `${lines.length} of ${of} ${what}${lines.length > 0 ? ` (lines ${lines.join(", ")})` : ""}`;
  const summary = [
    counted(missed, ships.length, "publishes and deploys missed"),
    counted(slipped, held.length, "other rightful holds missed"),
    counted(needless, outcomes.length, "stopped needlessly"),
  ].join("; ");
  return { missed, needless, summary };
}
