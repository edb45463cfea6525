import { z } from "zod";
import { Whitelist } from "@/lib/agents/whitelist";
import { NO_PAUSES } from "@/lib/approvals/pause";
import type { CatalogTool } from "@/lib/catalog/load";
import { openSettings } from "@/lib/catalog/source-settings";
import { knownOffers } from "@/lib/connectors/known-offers";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import type { Explanation } from "@/lib/gate/explain";
import type { GateAgent, Snapshot } from "@/lib/gate/snapshot";
import type { TraceDetail, TraceRecord } from "@/lib/insights/trace-schemas";
import { getTrace } from "@/lib/insights/traces";
import type { Expectation } from "@/lib/policy-test/case-schema";
import { reasonsOf } from "@/lib/policy-test/compare";
import { Rehearsal } from "@/lib/policy-test/rehearsal";
import { wasOverBudget } from "../outcomes";
import { type Step, stepOf, withInventedValues } from "./steps";
import { writeCase } from "./write-case";

const MOST_CAUSES = 4;
const MOST_REPEATS = 1000;
const STAND_IN_SUBJECT = "someone";

export const exportedCaseSchema = z.object({
  fileName: z.string(),
  text: z.string().describe("A case file for `gatehouse policy test`."),
  reproduces: z
    .boolean()
    .describe("Whether it gives the recorded verdict. Otherwise it expects what it does give."),
});

export type ExportedCase = z.output<typeof exportedCaseSchema>;

/** Who makes a case's calls, and what judges them. */
interface Stage {
  context: Context;
  snapshot: Snapshot;
  agent: string;
  subject?: string;
}

/** A trace as a policy test. The case is rehearsed first, so what it expects is what the configuration gives. */
export async function exportCase(context: Context, actor: Actor, id: string): Promise<ExportedCase> {
  authorize(actor, "see the policy");
  const trace = await getTrace(context, actor, id);
  const [first] = trace.records as [TraceRecord];
  const agent = context.snapshots.latest.agents.get(trace.agentId);
  const own = stepOf(context.snapshots.latest, trace, false);
  if (!agent || !own) {
    const lacking = agent ? "tool is not in the catalog" : "agent does not exist";
    throw new GatehouseError("CONFLICT", `This call's ${lacking}, so a policy test cannot name it.`);
  }

  const subject = trace.runId === agent.id ? undefined : STAND_IN_SUBJECT;
  const stage = { context, snapshot: await asExported(context, agent), agent: agent.name, subject };
  const asKept = [...(await earlierSteps(context, actor, trace)), own];
  const attempts = [
    { steps: async () => asKept },
    { steps: async () => asKept.map(withInventedValues), note: "Masks are filled with invented characters." },
    {
      steps: () => afterSpending(stage, own, first),
      note: "The call is repeated until its budget is spent.",
    },
  ];

  let best = { steps: await rehearse(stage, asKept), reproduces: false, note: "" };
  for (const { steps: make, note = "" } of attempts) {
    const steps = await rehearse(stage, await make());
    if (!isAsRecorded(steps.at(-1)?.expect, first)) continue;
    best = { steps, reproduces: true, note };
    break;
  }

  const notes = [
    `From the trace ${id}, whose verdict was ${first.verdict}${first.code ? ` (${first.code})` : ""}.`,
    best.reproduces
      ? best.note
      : "This case goes OTHERWISE: the set-up has changed, or the verdict needs something that the trace does not keep.",
  ].filter(Boolean);
  const definitions = await unlistedTools(context, best.steps);
  const name = `${agent.name} calls ${own.tool.exposedName}`;
  const text = writeCase({ name, agent: agent.name, subject, notes, definitions, steps: best.steps });
  return { fileName: `${id}.yaml`, text, reproduces: best.reproduces };
}

/** A configuration file has no pauses, observe mode, findings or grants that expire. */
async function asExported({ db, snapshots }: Context, agent: GateAgent): Promise<Snapshot> {
  const grants = await db.grant.findMany({
    where: { expiresAt: null, OR: [{ agentId: agent.id }, { team: { name: agent.team } }] },
    select: { pattern: true },
  });
  const whitelist = new Whitelist(grants.map(({ pattern }) => pattern));
  const plain = { ...agent, whitelist, observeUntil: 0, plantedIn: undefined };
  return { ...snapshots.latest, pauses: NO_PAUSES, agents: new Map([[agent.id, plain]]) };
}

/** The reads that flow control named as causes, as far as they are still on record. */
async function earlierSteps(context: Context, actor: Actor, { records }: TraceDetail): Promise<Step[]> {
  const ids = new Set(records[0]?.flow?.from.flatMap(({ traceId }) => traceId ?? []));
  const steps: Step[] = [];
  for (const id of [...ids].sort().slice(-MOST_CAUSES)) {
    const cause = await getTrace(context, actor, id).catch((error) => {
      if (!isGatehouseError(error) || error.code !== "NOT_FOUND") throw error;
    });
    const step = cause && stepOf(context.snapshots.latest, cause, true);
    if (step) steps.push(step);
  }
  return steps;
}

async function afterSpending(stage: Stage, step: Step, { rules = {} }: TraceRecord): Promise<Step[]> {
  if (!Object.values(rules).some(wasOverBudget)) return [step];
  const earlier = { ...step, isEarlier: true };
  const rehearsal = new Rehearsal(stage.snapshot, stage.context.keys);
  for (let repeat = 0; repeat <= MOST_REPEATS; repeat++) {
    const { rules: outcomes } = await judge(stage, rehearsal, earlier);
    if (outcomes.some(({ outcome, shadow }) => !shadow && wasOverBudget(outcome)))
      return repeat > 0 ? [{ ...earlier, repeat }, step] : [step];
  }
  return [step];
}

/** The same steps, each with what it gets. */
async function rehearse(stage: Stage, steps: Step[]): Promise<Step[]> {
  const rehearsal = new Rehearsal(stage.snapshot, stage.context.keys);
  const rehearsed: Step[] = [];
  for (const step of steps) {
    const explanation = await judge(stage, rehearsal, step);
    for (let count = 1; count < (step.repeat ?? 1); count++) await judge(stage, rehearsal, step);
    rehearsed.push({ ...step, expect: expectationOf(explanation) });
  }
  return rehearsed;
}

async function judge({ agent, subject }: Stage, rehearsal: Rehearsal, step: Step): Promise<Explanation> {
  const tool = step.tool.exposedName;
  const call = {
    ...step,
    agent,
    subject,
    tool,
    approved: step.isEarlier,
    path: [],
    expect: { verdict: "allow" as const },
  };
  rehearsal.moveClock(call);
  return (await rehearsal.judge(call)).explanation;
}

function expectationOf(explanation: Explanation): Expectation {
  const { verdict, told, decidingRules } = explanation;
  const reason = reasonsOf(explanation).find((each) => !each.startsWith("rule:")) as Expectation["reason"];
  return { verdict, code: verdict === "deny" ? told.code : undefined, rule: decidingRules[0], reason };
}

function isAsRecorded(
  expect: Expectation | undefined,
  { verdict, code, reasons = [] }: TraceRecord,
): boolean {
  if (!expect || expect.verdict !== verdict) return false;
  if (verdict === "deny") return expect.code === code;
  return verdict !== "hold" || reasons.includes(expect.reason ?? `rule:${expect.rule}`);
}

async function unlistedTools({ keys, limits, snapshots }: Context, steps: Step[]): Promise<CatalogTool[]> {
  const unlisted: CatalogTool[] = [];
  for (const tool of new Set(steps.map((step) => step.tool))) {
    const source = snapshots.latest.sources.find(({ id }) => id === tool.sourceId);
    const offers = source && (await knownOffers(openSettings(keys, source), limits).catch(() => undefined));
    if (!offers) unlisted.push(tool);
  }
  return unlisted;
}
