import { setImmediate as nextTurn } from "node:timers/promises";
import type { HoldReason } from "@/lib/approvals/reasons";
import { effectVaries } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import type { Concern } from "@/lib/flow/concerns";
import { canonicalJson } from "@/lib/json/canonical";
import { checkRules, stageOf } from "@/lib/policy/compile-rule";
import type { Rule, StoredRule } from "@/lib/policy/rule";
import { quote } from "@/lib/policy/syntax";
import type { Answer } from "../answers";
import { fetchArguments, type Range, type RecordedCall } from "../history";
import { keptArguments, keptFacts } from "../kept";
import { type Replayer, startReplayers } from "../replayer";
import { type Watcher, walkHistory } from "../walk";
import { aspectsOf, type Sample } from "./aspects";
import { type Clause, fitClauses } from "./fit";
import { FEWEST_APPROVALS } from "./schemas";

/** Of each kind of request, the latest. Proof is not limited to them. */
const MOST_SAMPLES = 1000;
const LONGEST_NAME = 56;
/** The rows that a known destination answers. The others do not depend on where a call goes. */
const ROWS_OF_DESTINATION: string[] = ["confidential_text", "after_confidential_read", "personal_data"];

/** A change to the policy that looks worth proving. */
export interface Candidate {
  agentId: string;
  agent: string;
  tool: string;
  reasons: HoldReason[];
  conditions: string[];
  /** It allows exactly the calls that are to be released. */
  release: Rule;
  /** `release` is saved already, as a shadow rule. */
  isInShadow: boolean;
  /** What is saved: the holding rules, narrowed, and `release` if a default would still hold those calls. */
  rules: StoredRule[];
  promise: number;
}

/** One agent's requests for one tool. */
interface Requests {
  agent: { id: string; name: string };
  tool: CatalogTool;
  /** By the reasons and the effect for which the rules in force would hold them. */
  approved: Map<string, { reasons: HoldReason[]; effect: string; samples: Sample[] }>;
  refused: Sample[];
}

/** No suggestion may let such a call through. */
export function isRefused({ decision, grave }: Answer): boolean {
  return grave || decision === "rejected" || decision === "edited";
}

/** The most promising first. */
export async function findCandidates(
  context: Context,
  rules: StoredRule[],
  range: Range,
  watcher: Watcher,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  const names = new Set(rules.map(({ name }) => name));
  for (const requests of await readRequests(context, rules, range, watcher)) {
    for (const { reasons, effect, samples } of requests.approved.values()) {
      if (samples.length < FEWEST_APPROVALS) continue;
      await nextTurn();
      const candidate = propose(requests, { reasons, effect, samples }, rules, names);
      if (candidate && checkRules(candidate.rules.map(withoutMark)).mistakes.length === 0)
        candidates.push(candidate);
    }
  }
  return candidates.sort((a, b) => b.promise - a.promise);
}

export function withoutMark({ managed: _, ...rule }: StoredRule): Rule {
  return rule;
}

async function readRequests(context: Context, rules: Rule[], range: Range, watcher: Watcher) {
  const started = await startReplayers(context, [rules], range.since);
  const replayer = started.replayers[0] as Replayer;
  async function complete(calls: RecordedCall[]): Promise<void> {
    await started.complete(calls);
    await fetchArguments(context, calls);
  }

  const all = new Map<string, Requests>();
  await walkHistory(context, { ...range, onlyHeld: true, complete }, [replayer], watcher, async (call) => {
    const replayed = await replayer.judge(call);
    const { agent, tool } = replayer.planOf(call);
    const { answer, details } = call;
    if (!answer || !agent || !tool || details.triedBy) return;

    const key = `${agent.id} ${tool.exposedName}`;
    const requests: Requests = all.get(key) ?? { agent, tool, approved: new Map(), refused: [] };
    all.set(key, requests);
    if (isRefused(answer)) return addSample(requests.refused, call, tool);
    if (answer.decision !== "approved" || replayed.verdict !== "hold") return;

    const kind = `${details.effect} ${replayed.reasons}`;
    const like = requests.approved.get(kind) ?? { ...replayed, effect: details.effect ?? "", samples: [] };
    requests.approved.set(kind, like);
    await addSample(like.samples, call, tool);
  });
  return all.values();
}

async function addSample(samples: Sample[], call: RecordedCall, tool: CatalogTool): Promise<void> {
  const kept = keptArguments(call, tool);
  const { facts, gaps: factGaps } = await keptFacts(kept, tool);
  if (samples.push({ ...kept, facts, factGaps }) > MOST_SAMPLES) samples.shift();
}

function propose(
  { agent, tool, refused }: Requests,
  { reasons, effect, samples }: { reasons: HoldReason[]; effect: string; samples: Sample[] },
  rules: StoredRule[],
  takenNames: Set<string>,
): Candidate | undefined {
  const overrides = reasons.filter((reason) => ROWS_OF_DESTINATION.includes(reason)) as Concern[];
  const holders = rules.filter((rule) => reasons.includes(`rule:${rule.name}`) && canBeNarrowed(rule));
  const isLiftable =
    overrides.length + holders.length + Number(reasons.includes("destructive")) === reasons.length;
  const aspects = isLiftable && aspectsOf(tool, samples, overrides.length > 0);
  const found = aspects && fitClauses(aspects, samples, refused);
  if (!found || (overrides.length > 0 && !found.clauses.some((each) => each.namesDestination)))
    return undefined;

  const clauses: Pick<Clause, "cel" | "words">[] = [...found.clauses];
  if (effectVaries(tool) && effect !== "destructive")
    clauses.push({ cel: 'tool.effect != "destructive"', words: "it is not destructive" });
  const tests = clauses.map(({ cel }) => cel);
  const allowing: Omit<Rule, "name"> = {
    description: "Suggested from calls that people approved.",
    tools: [tool.exposedName],
    agents: [agent.name],
    when: tests.join(" && ") || undefined,
    verdict: "allow",
    overrides: overrides.length > 0 ? overrides : undefined,
  };
  const inShadow = rules.find(
    (rule) => canonicalJson(rule) === canonicalJson({ ...allowing, name: rule.name, shadow: true }),
  );
  const name = inShadow?.name ?? unusedName(`allow-${agent.name}-${tool.exposedName}`, takenNames);
  const release = { name, ...allowing };
  const needsRelease = effect === "destructive" || overrides.length > 0 || inShadow !== undefined;
  const narrowed = holders.map((rule) => narrow(rule, agent.name, tool.exposedName, tests));
  return {
    agentId: agent.id,
    agent: agent.name,
    tool: tool.exposedName,
    reasons,
    conditions: clauses.map(({ words }) => words),
    release,
    isInShadow: inShadow !== undefined,
    rules: needsRelease ? [...narrowed, release] : narrowed,
    promise: found.approved.length,
  };
}

function canBeNarrowed(rule: Rule): boolean {
  return stageOf(rule) === "judge" && !rule.budget && !rule.consult;
}

/** The strictest verdict wins, so no other rule could lift this one's hold. */
function narrow(rule: StoredRule, agent: string, tool: string, tests: string[]): StoredRule {
  const scope = [
    ...(String(rule.agents) === agent && !rule.teams ? [] : [`agent.name == ${quote(agent)}`]),
    ...(String(rule.tools) === tool ? [] : [`tool.name == ${quote(tool)}`]),
  ];
  const exception = `!(${[...scope, ...tests].join(" && ") || "true"})`;
  // A condition may end in a comment.
  const own = rule.when?.includes("//") ? `${rule.when}\n` : rule.when;
  return { ...rule, when: own ? `(${own}) && ${exception}` : exception };
}

function unusedName(wanted: string, taken: Set<string>): string {
  const stem = [...wanted.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, LONGEST_NAME).join("");
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  taken.add(name);
  return name;
}
