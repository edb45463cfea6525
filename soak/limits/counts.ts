import { setTimeout as sleep } from "node:timers/promises";
import type { Gate, Reply } from "./gate";
import { manyTools } from "./mcp-server";
import { COMPLETED, COMPLETIONS, completion, DONE, type Probe, refusalUnless } from "./probe";

const PENDING = /"status":"pending"/;

/** The first refusal, unless other than `limit` of the requests worked. */
function refusalAmong(replies: Reply[], worked: RegExp, limit: number): string | undefined {
  const refusals = replies.flatMap((reply) => refusalUnless(worked, reply) ?? []);
  const admitted = replies.length - refusals.length;
  if (admitted !== Math.min(limit, replies.length))
    throw new Error(`${admitted} were admitted. ${refusals.at(-1) ?? ""}`);
  return refusals[0];
}

type Send = (gate: Gate, n: number, token: string) => Promise<Reply>;

const inFlight = (via: string, worked: RegExp, send: Send): Probe => ({
  limit: "callsInFlightPerRun",
  via,
  countsRequests: true,
  async attempt({ gate, upstreams }, count, limit) {
    const token = await gate.newRun();
    let answered = 0;
    async function untilAllHaveArrived() {
      do await sleep(20);
      while (answered + upstreams.paused < count);
      upstreams.pause = undefined;
    }
    upstreams.paused = 0;
    upstreams.pause = untilAllHaveArrived();
    const calls = Array.from({ length: count }, (_, n) => send(gate, n, token).finally(() => answered++));
    return refusalAmong(await Promise.all(calls), worked, limit);
  },
});

export const countProbes: Probe[] = [
  {
    limit: "toolsPerSource",
    via: "http source",
    attempt: ({ addSource }, count) => addSource(`many${count}`, `/tools/${count}`),
  },
  {
    limit: "toolsPerSource",
    via: "offered by a client",
    attempt: async ({ gate }, count) =>
      refusalUnless(
        /"active"/,
        await gate.send("/v1/client-tools", { source: "wide", tools: manyTools(count) }),
      ),
  },
  inFlight("REST", DONE, (gate, n, token) => gate.call("http__read", { n }, token)),
  inFlight("LLM proxy", COMPLETED, (gate, n, token) => gate.send(COMPLETIONS, completion(`${n}`), { token })),
  {
    limit: "pendingApprovalsPerRun",
    via: "REST",
    countsRequests: true,
    async attempt({ gate }, count, limit) {
      const token = await gate.newRun();
      const calls = Array.from({ length: count }, (_, n) => n);
      const replies: Reply[] = [];
      // In batches that stay below the limit on calls in flight.
      while (calls.length > 0) {
        const batch = calls.splice(0, 50).map((n) => gate.call("http__drop", { n }, token));
        replies.push(...(await Promise.all(batch)));
      }
      return refusalAmong(replies, PENDING, limit);
    },
  },
  {
    limit: "pendingRequestsPerAgent",
    via: "REST",
    countsRequests: true,
    async attempt({ gate }, count, limit) {
      const replies: Reply[] = [];
      for (let n = 0; n < count; n++)
        replies.push(
          await gate.send("/v1/tool-requests", { need: `Use outside drop for job ${count}x${n}` }),
        );
      // They count for the agent, so the next attempt needs the room.
      for (const { text } of replies.filter((reply) => PENDING.test(reply.text)))
        await gate.send(`/v1/calls/${JSON.parse(text).approvalId}`, undefined, { method: "DELETE" });
      return refusalAmong(replies, PENDING, limit);
    },
  },
  {
    limit: "fingerprintsPerRun",
    via: "a result",
    setTo: 10_000,
    // How many fingerprints a text gives is known only roughly.
    margin: 5000,
    // The call is held, and only the approver is told why.
    says: "APPROVAL_PENDING",
    async attempt({ gate }, count) {
      const token = await gate.newRun();
      await gate.call("http__read", { bytes: 40 * count }, token);
      return refusalUnless(DONE, await gate.call("outside__read", {}, token));
    },
  },
];
