import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { RUBBER_STAMP_UNDER } from "@/lib/insights/dashboards/fatigue/decisions";
import { stringifyJson } from "@/lib/json/stringify";
import type { StoredRule } from "@/lib/policy/rule";
import { ruleText } from "@/lib/policy/rule-text";
import type { Range, RecordedCall } from "../history";
import { addCall, noCalls, passes } from "../replay";
import { type Replayed, type Replayer, startReplayers } from "../replayer";
import { rulesInForce } from "../requests";
import { rangeOf, rangeSchema } from "../schemas";
import { type Watcher, walkHistory } from "../walk";
import { type Candidate, findCandidates, isRefused, withoutMark } from "./candidates";
import { FEWEST_APPROVALS, type Suggestion, type Suggestions } from "./schemas";

const USUAL_DAYS = 30;
const MOST_PROVED = 10;
/** The part of the work that finding candidates usually is. */
const FINDING = 0.2;

interface Proof
  extends Pick<Suggestion, "saved" | "approvals" | "rubberStamps" | "refusedKept" | "cannotTell"> {
  candidate: Candidate;
  replayer: Replayer;
  hasFailed: boolean;
}

/** The narrow changes that would have removed the most prompts. Each is proved alone, against the policy in force. */
export async function suggestRules(
  context: Context,
  actor: Actor,
  input: unknown,
  { signal, onProgress }: Watcher = {},
): Promise<Suggestions> {
  authorize(actor, "see the policy");
  const range = rangeOf(parseInput(rangeSchema, input), context.clock.now(), USUAL_DAYS);
  const { version, rules } = await rulesInForce(context);

  let prompts = 0;
  const candidates = await findCandidates(context, rules, range, {
    signal,
    onProgress({ calls, share }) {
      prompts = calls;
      onProgress?.({ calls, share: share * FINDING });
    },
  });
  const proofs = await prove(context, rules, candidates.slice(0, MOST_PROVED), range, {
    signal,
    onProgress: ({ calls, share }) =>
      onProgress?.({ calls: prompts + calls, share: FINDING + share * (1 - FINDING) }),
  });

  const items = proofs
    .filter(({ hasFailed, approvals }) => !hasFailed && approvals >= FEWEST_APPROVALS)
    .sort((a, b) => b.saved.calls - a.saved.calls)
    .map(describe);
  return { version, prompts, items };
}

/** Replays the policy in force and each candidate side by side, in one reading of the history. */
async function prove(
  context: Context,
  rules: StoredRule[],
  candidates: Candidate[],
  range: Range,
  watcher: Watcher,
): Promise<Proof[]> {
  if (candidates.length === 0) return [];
  const policies = [rules, ...candidates.map((candidate) => withChanges(rules, candidate.rules))];
  const { replayers, complete } = await startReplayers(context, policies, range.since);
  const [current, ...others] = replayers as [Replayer, ...Replayer[]];
  const proofs = candidates.map(
    (candidate, position): Proof => ({
      candidate,
      replayer: others[position] as Replayer,
      hasFailed: false,
      saved: noCalls(),
      approvals: 0,
      rubberStamps: 0,
      refusedKept: 0,
      cannotTell: 0,
    }),
  );

  // Only through a shared budget can one agent's calls bear on another's.
  const isShared = rules.some(({ budget }) => budget?.by);
  const agentIds = isShared ? undefined : candidates.map(({ agentId }) => agentId);
  await walkHistory(context, { ...range, agentIds, complete }, replayers, watcher, async (call) => {
    const now = await current.judge(call);
    for (const proof of proofs) {
      if (!proof.hasFailed && (isShared || proof.candidate.agentId === call.agentId))
        weigh(proof, call, now, await proof.replayer.judge(call));
    }
  });
  return proofs;
}

function withChanges(rules: StoredRule[], changes: StoredRule[]): StoredRule[] {
  return [...new Map([...rules, ...changes].map((rule) => [rule.name, rule])).values()];
}

function weigh(proof: Proof, call: RecordedCall, now: Replayed, then: Replayed): void {
  const { answer } = call;
  const isInScope = call.agentId === proof.candidate.agentId && call.tool === proof.candidate.tool;
  const differs = then.verdict !== now.verdict;
  if (answer && isRefused(answer) && (isInScope || differs)) {
    if (then.verdict === undefined || passes(then.verdict)) proof.hasFailed = true;
    else if (isInScope) proof.refusedKept++;
  }
  if (!differs || now.verdict === undefined) return;

  if (then.verdict === undefined) proof.cannotTell++;
  else if (then.verdict === "deny") proof.hasFailed = true;
  else if (now.asksPeople && passes(then.verdict)) {
    addCall(proof.saved, call);
    if (answer?.decision !== "approved") return;
    proof.approvals++;
    if ((answer.lookedMs ?? Infinity) < RUBBER_STAMP_UNDER) proof.rubberStamps++;
  }
}

function describe({ candidate, replayer: _, hasFailed: __, ...figures }: Proof): Suggestion {
  const { agentId, agent, tool, reasons, conditions, rules, release, isInShadow } = candidate;
  return {
    agentId,
    agent,
    tool,
    reasons,
    conditions,
    changes: rules.map((rule) => ({
      name: rule.name,
      isNew: rule === release,
      managed: rule.managed === true,
      text: ruleText(withoutMark(rule)),
    })),
    rules: stringifyJson(rules.map(withoutMark)),
    shadowRule: stringifyJson({ ...release, shadow: true }),
    isInShadow,
    ...figures,
  };
}
