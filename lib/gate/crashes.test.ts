import fc from "fast-check";
import { expect, test } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { addPerson, largeAmounts } from "@/test/approvers";
import { startGateCluster } from "@/test/gate-cluster";
import { addRules } from "@/test/policy";
import { startScene, textOf } from "@/test/scene";
import { THOROUGH } from "@/test/thorough";
import { tool } from "@/test/tools";

const SEED = 20_270_102;
const CALLS = THOROUGH ? 1000 : 240;
const AT_ONCE = THOROUGH ? 24 : 8;

/** A process dies at each of these: held, approved, claimed, dispatched, before delivery, and during it. */
const MOMENTS = [
  "call.held",
  "call.approved",
  "call.dispatched",
  "source.answered",
  "call.settled",
  "call.collected",
];

/** The votes are sent all at once: `+` approves, `-` rejects, and the digit tells who. */
const PLANS = [
  { weight: 8, quorum: 1, votes: ["+0"], ends: ["approved"] },
  { weight: 3, quorum: 1, votes: ["+0", "+1"], ends: ["approved"] },
  { weight: 2, quorum: 1, votes: ["+0", "-1"], ends: ["approved", "rejected"] },
  { weight: 2, quorum: 1, votes: ["-0"], ends: ["rejected"] },
  { weight: 1, quorum: 1, votes: ["+0"], withdraws: "at once", ends: ["approved", "cancelled"] },
  { weight: 2, quorum: 2, votes: ["+0", "+1", "+2"], ends: ["approved"] },
  { weight: 1, quorum: 2, votes: ["+0", "-1", "+2"], ends: ["approved", "rejected"] },
  { weight: 1, quorum: 2, votes: ["+0", "+0"], withdraws: "afterwards", ends: ["cancelled"] },
];

const jobs = fc
  .sample(
    fc.record({
      plan: fc.oneof(...PLANS.map((plan) => ({ weight: plan.weight, arbitrary: fc.constant(plan) }))),
      retries: fc.constantFrom("none", "none", "identical", "by key"),
      replica: fc.nat(1),
      agent: fc.nat(3),
    }),
    { seed: SEED, numRuns: CALLS, unbiased: true },
  )
  .map((job, m) => ({ ...job, m, approvalsSent: new Set() }));

/** One call's life, as its agent and its approvers live it. Returns the outcome, and what the approvers were told. */
async function play(job, { send }, tokens, people) {
  const { plan, retries, replica, m } = job;
  const token = tokens[job.agent];
  const body = { tool: "app__drop", arguments: { m, amount: plan.quorum === 2 ? 900 : 1 }, waitSeconds: 0 };
  const headers = retries === "by key" ? { "idempotency-key": `key-${m}` } : {};
  const call = (at) => send(at, "POST", "/api/v1/calls", { token, headers, body });
  const withdraw = (id) => send(replica, "DELETE", `/api/v1/calls/${id}`, { token });

  /** A key's second request may find the first one still at work, and then has no approval to name yet. */
  async function ask(at) {
    const answer = await call(at);
    return answer.code === "CALL_RUNNING" ? ask(at) : answer;
  }
  const [held, twin = held] = await Promise.all(retries === "none" ? [ask(replica)] : [ask(0), ask(1)]);
  const { id, approvalId } = held;
  expect([held.code, twin.approvalId]).toEqual(["APPROVAL_PENDING", approvalId]);

  async function vote([sign, person], position) {
    if (sign === "+") job.approvalsSent.add(person);
    const ballot = { actor: people[person], approvalId, decision: sign === "+" ? "approve" : "reject" };
    return (await send(replica + position + m, "POST", "/decide", { body: ballot })).status;
  }
  async function decide() {
    const [told] = await Promise.all([
      Promise.all(plan.votes.map(vote)),
      plan.withdraws === "at once" && withdraw(id),
    ]);
    if (plan.withdraws === "afterwards") await withdraw(id);
    return told;
  }
  /** After the first delivery an identical call is a new request. Nobody approves that one. */
  async function retry() {
    const again = await call(replica + 1);
    if (again.id !== id && retries === "identical")
      expect((await withdraw(again.id)).status).toBe("cancelled");
    else expect(again.id).toBe(id);
  }
  async function wait() {
    for (;;) {
      const outcome = await send(replica, "GET", `/api/v1/calls/${id}?waitSeconds=60`, { token });
      if (outcome.status !== "pending") return outcome;
    }
  }

  const [outcome, told] = await Promise.all([wait(), decide(), retries !== "none" && retry()]);
  return { job, outcome, told };
}

test(`${CALLS} held calls meet retries, racing approvers and kill -9, and none runs twice, unapproved or unreported`, {
  timeout: 10 * MINUTE,
}, async () => {
  const upstreamLog: { m: number; approvals: number }[] = [];
  function run({ m }) {
    upstreamLog.push({ m, approvals: jobs[m].approvalsSent.size });
    return `ran ${m}`;
  }
  const inputSchema = { type: "object", properties: { m: {}, amount: { type: "number" } } };
  const { gate } = await startScene([tool("drop", "destructive", { run, inputSchema })]);
  await addRules(gate, { ...largeAmounts({ quorum: 2 }), tools: ["app__drop"] });
  const people = await Promise.all(["ann", "bob", "cat"].map((name) => addPerson(gate, name)));
  const tokens = [];
  for (const name of ["a", "b", "c", "d"]) tokens.push((await gate.addAgent(name, ["app__*"])).token);
  await gate.stop();
  const cluster = await startGateCluster(gate.databaseUrl);

  const endings = [];
  const share = Math.ceil(CALLS / MOMENTS.length);
  for (const [position, moment] of MOMENTS.entries()) {
    const queue = jobs.slice(position * share, (position + 1) * share);
    let trap: ReturnType<typeof cluster.setTrap>;
    async function playInTurn() {
      for (let job = queue.shift(); job; job = queue.shift()) {
        // By now calls are at every stage, and the crash hits all of them.
        if (queue.length < share - 2 * AT_ONCE) trap ??= cluster.setTrap(moment);
        await trap;
        endings.push(await play(job, cluster, tokens, people));
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, playInTurn));
    expect(await (await trap).crash).toBe("SIGKILL");
  }

  const ran = new Set(upstreamLog.map(({ m }) => m));
  expect(ran.size, "none twice").toBe(upstreamLog.length);
  expect(
    upstreamLog.filter(({ m, approvals }) => approvals < jobs[m].plan.quorum),
    "none unapproved",
  ).toEqual([]);
  expect(endings).toHaveLength(CALLS);
  expect(
    endings.filter((ending) => !isTruthful(ending, ran.has(ending.job.m))),
    "none lost",
  ).toEqual([]);

  // A crash costs at most the calls that were under way, and it hit some before and some after their source.
  const unknown = endings.filter(({ outcome }) => outcome.status === "unknown");
  expect(unknown.length).toBeLessThanOrEqual(MOMENTS.length * AT_ONCE);
  expect(new Set(unknown.map(({ job }) => ran.has(job.m)))).toEqual(new Set([true, false]));
});

/** Whether the agent's outcome agrees with the upstream's log, with the plan, and with what approvers were told. */
function isTruthful({ job, outcome, told }, hasRun: boolean): boolean {
  const { status } = outcome;
  const end = status === "done" || status === "unknown" ? "approved" : status;
  const decisions = told.filter((answer) => answer === "approved" || answer === "rejected");
  // An approved call can be withdrawn until it starts.
  const expectedDecision = end === "cancelled" ? "approved" : end;
  if (!job.plan.ends.includes(end) || decisions.length > 1) return false;
  if (decisions.some((decision) => decision !== expectedDecision)) return false;
  if (status === "done") return hasRun && textOf(outcome) === `ran ${job.m}`;
  return status === "unknown" || !hasRun;
}
