import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { agentName } from "@/lib/core/no-agent";
import type { Rule, Verdict } from "@/lib/policy/rule";
import type { Range, RecordedCall } from "./history";
import { type Replayed, type Replayer, startReplayers } from "./replayer";
import type { Report, SomeCalls } from "./schemas";
import { type Watcher, walkHistory } from "./walk";

const MOST_TRACES = 20;
const MOST_GROUPS = 200;

export const passes = (verdict: Verdict) => verdict !== "deny" && verdict !== "hold";

/** Gives each call of a range with what these rules would have made of it. Nothing is executed, asked or stored. */
export async function replayEach(
  context: Context,
  rules: Rule[],
  range: Range,
  watcher: Watcher,
  take: (call: RecordedCall, replayed: Replayed) => void,
): Promise<void> {
  const { replayers, complete } = await startReplayers(context, [rules], range.since);
  const replayer = replayers[0] as Replayer;
  await walkHistory(context, { ...range, complete }, replayers, watcher, async (call) =>
    take(call, await replayer.judge(call)),
  );
}

/** What would have changed, had these been all the rules. */
export async function replayPolicy(
  context: Context,
  actor: Actor,
  { rules, range }: { rules: Rule[]; range: Range },
  watcher: Watcher = {},
): Promise<Report> {
  authorize(actor, "manage the policy");
  const groups = new Map<string, Report["groups"][number]>();
  const report: Report = {
    since: new Date(range.since).toISOString(),
    until: new Date(range.until).toISOString(),
    calls: 0,
    changed: 0,
    cannotTell: 0,
    prompts: { before: 0, after: 0, cannotTell: 0 },
    rejected: { wouldPass: noCalls(), cannotTell: noCalls() },
    groups: [],
  };

  await replayEach(context, rules, range, watcher, (call, replayed) => {
    const { tool, agentId, answer } = call;
    const from = call.details.verdict;
    const { verdict: to = null, doubt } = replayed;
    report.calls++;
    if (answer) report.prompts.before++;
    if (replayed.verdict === undefined) report.prompts.cannotTell++;
    else if (replayed.asksPeople) report.prompts.after++;
    if (to === from) return;

    report[to ? "changed" : "cannotTell"]++;
    if (answer?.decision === "rejected" && (!to || passes(to)))
      addCall(report.rejected[to ? "wouldPass" : "cannotTell"], call);

    const key = `${from} ${to ?? doubt} ${agentId} ${tool}`;
    const agent = agentName(context.snapshots.latest.agents, agentId);
    const group = groups.get(key) ?? { from, to, doubt, tool, agentId, agent, ...noCalls() };
    groups.set(key, group);
    addCall(group, call);
  });

  const largestFirst = [...groups.values()].sort((a, b) => b.calls - a.calls);
  report.groups = [true, false].flatMap((isTold) =>
    largestFirst.filter(({ to }) => (to !== null) === isTold).slice(0, MOST_GROUPS),
  );
  return report;
}

export function noCalls(): SomeCalls {
  return { calls: 0, traces: [] };
}

export function addCall(some: SomeCalls, { id }: RecordedCall): void {
  some.calls++;
  if (some.traces.unshift(id) > MOST_TRACES) some.traces.pop();
}
