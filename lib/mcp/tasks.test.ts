import { TASKS_EXTENSION_ID, TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { expect, test } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { MINUTE } from "@/lib/core/clock";
import { eraseWhatIsDue } from "@/lib/gate/sweep";
import { largeAmounts, startDesk } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { textOf } from "@/test/mcp-clients";
import { connect, openSession, responseTo, startRun, wire } from "@/test/mcp-scene";
import { eventually, startScene } from "@/test/scene";
import { latch, tool } from "@/test/tools";

async function taskClient(gate, token) {
  const tasks = new TasksClientExtension();
  const { client } = await connect(gate, token, { kind: "modern", extensions: [tasks] });
  return Object.assign(tasks, {
    capabilities: client.getServerCapabilities(),
    start: async (name = "app__drop", args = {}) => (await tasks.callTool({ name, arguments: args })).task,
    end: ({ taskId }) => tasks.waitFor(taskId, { pollIntervalMs: 20 }),
  });
}

const decide = async (gate, decision, fields?) =>
  gate.decide((await gate.pendingApproval()).id, decision, fields);

test("only a held call becomes a task, which runs unattended and outlives its process", async () => {
  const { gate, upstream, token } = await startScene();
  const tasks = await taskClient(gate, token);
  expect(tasks.capabilities.extensions).toEqual({ [TASKS_EXTENSION_ID]: {} });
  expect((await tasks.callTool({ name: "app__get" })).kind).toBe("result");

  const task = await tasks.start("app__drop", { m: "a" });
  expect(task).toMatchObject({
    status: "working",
    statusMessage: "Waiting for a person's approval",
    ttlMs: null,
  });
  expect((await tasks.start("app__drop", { m: "a" })).taskId).toBe(task.taskId);
  await gate.stop();

  const restarted = await startGate({ databaseUrl: gate.databaseUrl });
  await decide(restarted, "approve");
  await eventually(() => expect(upstream.calls).toHaveLength(2));
  const later = await taskClient(restarted, token);
  const ended = await later.end(task);
  expect([ended.status, textOf(ended.result)]).toEqual(["completed", '{"m":"a"}']);
  expect(await later.get(task.taskId)).toEqual(ended);

  restarted.clock.advance(11 * MINUTE);
  await eraseWhatIsDue(restarted.context);
  await expect(later.get(task.taskId)).rejects.toMatchObject({ code: -32602 });
  expect(upstream.calls).toHaveLength(2);
});

test("a task counts the votes, and no update is one", async () => {
  const { gate, token, person, approve, ran } = await startDesk(largeAmounts({ quorum: 2 }));
  const tasks = await taskClient(gate, token);
  const { taskId } = await tasks.start("app__put", { amount: 900 });
  await approve(await person("ann"), { approvalId: (await gate.pendingApproval()).id });
  await tasks.update(taskId, { approval: { action: "accept" } });

  expect(await tasks.get(taskId)).toMatchObject({
    status: "working",
    statusMessage: "Waiting for approval: 1 of 2 so far",
  });
  expect(ran()).toEqual([]);
});

test("a rejection completes a task with the reason, and a source's error fails it", async () => {
  const run = () => Promise.reject(Object.assign(new Error("No such thing"), { code: -32001 }));
  const { gate, token } = await startScene([tool("drop", "destructive", { run })]);
  const tasks = await taskClient(gate, token);

  const rejected = await tasks.start();
  await decide(gate, "reject", { reason: "Not today" });
  const { status, result } = await tasks.end(rejected);
  expect([status, result.isError]).toEqual(["completed", true]);
  expect(textOf(result)).toMatch(/^APPROVAL_REJECTED: .*Not today/);

  const failing = await tasks.start();
  await decide(gate, "approve");
  expect(await tasks.end(failing)).toMatchObject({
    status: "failed",
    error: { code: -32001, message: "No such thing" },
  });
});

test("cancelling withdraws a request, and leaves a call that has started", async () => {
  const { open, run } = latch();
  const { gate, upstream, token } = await startScene([tool("drop", "destructive", { run })]);
  const tasks = await taskClient(gate, token);

  const unwanted = await tasks.start();
  const approval = await gate.pendingApproval();
  await tasks.cancel(unwanted.taskId);
  await tasks.cancel(unwanted.taskId);
  expect((await tasks.get(unwanted.taskId)).status).toBe("cancelled");
  expect((await gate.decide(approval.id, "approve")).status).toBe(409);

  const started = await tasks.start();
  await decide(gate, "approve");
  await eventually(() => expect(upstream.calls).toHaveLength(1));
  await tasks.cancel(started.taskId);
  expect((await tasks.get(started.taskId)).statusMessage).toMatch(/^Approved/);
  open();
  expect(textOf((await tasks.end(started)).result)).toBe("released");
});

test("a paused agent's task keeps its result until the agent is resumed", async () => {
  const { gate, agent, token } = await startScene();
  const tasks = await taskClient(gate, token);
  const task = await tasks.start();
  await decide(gate, "approve");
  await eventually(async () => expect((await gate.admin(`traces/${task.taskId}`)).body.status).toBe("done"));

  const setStatus = (status) => gate.change((change) => setAgentStatus(change, { id: agent.id, status }));
  await setStatus("paused");
  expect(await tasks.get(task.taskId)).toMatchObject({
    status: "working",
    statusMessage: expect.stringContaining("withheld"),
  });
  await setStatus("active");
  expect(textOf((await tasks.end(task)).result)).toBe("{}");
});

test("a task exists only for its run, and only for requests that declare the extension", async () => {
  const { gate, token } = await startScene();
  const { taskId } = await (await taskClient(gate, token)).start();

  const stranger = await taskClient(gate, await startRun(gate, token));
  for (const ask of [
    () => stranger.get(taskId),
    () => stranger.cancel(taskId),
    () => stranger.update(taskId, {}),
    () => stranger.get("\0"),
  ]) {
    await expect(ask()).rejects.toMatchObject({ code: -32602 });
  }

  const codeOf = async (sending) => (await responseTo(sending)).error.code;
  const { modern } = wire(gate, token);
  expect(await codeOf(modern("tasks/cancel", { taskId }))).toBe(-32021);
  expect(await codeOf(modern("tasks/get", { taskId }, { headers: { "mcp-name": "other" } }))).toBe(-32020);
  const legacy = await openSession(gate, token);
  expect(await codeOf(legacy.post({ id: 1, method: "tasks/cancel", params: { taskId } }))).toBe(-32601);
  await gate.pendingApproval();
});
