import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { setAgentStatus } from "@/lib/agents/access";
import type { Context } from "@/lib/context";
import { adminTokenActor } from "@/lib/core/actor";
import { applyChange } from "@/lib/records/change";
import { CLIENT_KINDS, connectClient, textOf } from "@/test/mcp-clients";
import type { Cluster } from "./cluster";
import { call, send, toAnswer } from "./http";
import { emailOf } from "./jobs";

export const REHEARSAL_BUDGET = 5;

/** A snapshot is trusted for one second. */
const JUST_OVER_A_SECOND = 1050;

/** What replicas promise, each tried once before the load begins. Their calls have negative numbers. */
export const rehearsals: Record<string, (cluster: Cluster, context: Context) => Promise<void>> = {
  async "A call is held on one replica, approved on another and collected on a third"({ replicas, tokens }) {
    const [first, second, third] = replicas;
    const { id, approvalId } = (await call(first.url, tokens.rehearser, "inside__drop", { n: -2 })) ?? {};
    const decision = `${second.url}/api/v1/admin/approvals/${approvalId}/decision`;
    await send(decision, { token: tokens.admin, body: { decision: "approve" } });
    const outcome = await send(`${third.url}/api/v1/calls/${id}?waitSeconds=30`, { token: tokens.rehearser });
    assert.equal(toAnswer(outcome)?.text, "drop -2");
  },

  async "What was read on one replica cannot leave through another"({ replicas: [first, second], tokens }) {
    await call(first.url, tokens.rehearser, "inside__customer", { n: -3 });
    const post = await call(second.url, tokens.rehearser, "outside__post", { n: -3, text: emailOf(-3) });
    assert.equal(post?.code, "FLOW_DENIED");
  },

  async "Replicas share a budget"({ nginx, tokens }) {
    const pay = (_: unknown, position: number) =>
      call(nginx.url, tokens.rehearser, "inside__pay", { n: -100 - position });
    const answers = await Promise.all(Array.from({ length: 4 * REHEARSAL_BUDGET }, pay));
    assert.equal(answers.filter((answer) => answer?.status === "done").length, REHEARSAL_BUDGET);
  },

  async "The official MCP clients keep their session while nginx moves them about"({
    nginx,
    replicas,
    tokens,
  }) {
    for (const kind of CLIENT_KINDS) {
      const client = await connectClient(nginx.url, tokens.rehearser, { kind });
      for (const _ of replicas) assert.equal(textOf(await client.call("inside__read", { n: -4 })), "read -4");
      await client.close();
    }
  },

  async "SIGTERM lets a running call finish"(cluster) {
    const [, , leaving] = cluster.replicas;
    const running = call(leaving.url, cluster.tokens.rehearser, "inside__write", { n: -5, sleepMs: 500 });
    while (!(await hasRun(cluster, "write -5"))) await sleep(10);
    const ending = leaving.end("SIGTERM");
    assert.equal((await running)?.text, "write -5");
    assert.equal(await ending, 0);
    for (const _ of cluster.replicas) {
      assert.equal(
        (await call(cluster.nginx.url, cluster.tokens.rehearser, "inside__read", { n: -5 }))?.status,
        "done",
      );
    }
    await leaving.start();
  },

  async "A replica that has lost the database refuses calls"(cluster) {
    await cluster.stopDatabase();
    await sleep(JUST_OVER_A_SECOND);
    for (const { url } of cluster.replicas) {
      const body = JSON.stringify({ tool: "inside__read", arguments: { n: -6 } });
      await assertUnavailable(`${url}/api/v1/calls`, cluster.tokens.rehearser, { method: "POST", body });
    }
    // This one is served by Next, which has its own copy of the code that knows an outage.
    await assertUnavailable(`${cluster.replicas[0].url}/api/v1/admin/traces`, cluster.tokens.admin);
    assert.equal(await hasRun(cluster, "read -6"), false);
    await cluster.startDatabase();
    await Promise.all(cluster.replicas.map((replica) => replica.ready()));
  },

  async "A revocation holds on every replica after a second"({ replicas, tokens }, context) {
    const { id } = await context.db.agent.findFirstOrThrow({ where: { name: "rehearser" } });
    await applyChange(context, adminTokenActor, (change) =>
      setAgentStatus(change, { id, status: "revoked" }),
    );
    await sleep(JUST_OVER_A_SECOND);
    for (const { url } of replicas) {
      const reply = await send(`${url}/api/v1/tools`, { token: tokens.rehearser });
      assert.equal(reply?.error?.code, "UNAUTHENTICATED");
    }
  },
};

async function assertUnavailable(url: string, token: string, init?: RequestInit): Promise<void> {
  const response = await fetch(url, { ...init, headers: { authorization: `Bearer ${token}` } });
  assert.match(await response.text(), /GATE_UNAVAILABLE/);
  assert.deepEqual([response.status, response.headers.has("retry-after")], [503, true]);
}

async function hasRun({ upstreamLog }: Cluster, line: string): Promise<boolean> {
  return (await readFile(upstreamLog, "utf8")).split("\n").includes(line);
}
