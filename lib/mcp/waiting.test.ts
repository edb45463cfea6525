import { describe, expect, test } from "vitest";
import { issueToken } from "@/lib/agents/access";
import { LONGEST_WAIT_SECONDS } from "@/lib/agents/wait";
import { DAY, MINUTE } from "@/lib/core/clock";
import { largeAmounts, startDesk } from "@/test/approvers";
import { startIdleProxy } from "@/test/idle-proxy";
import { CLIENT_KINDS, textOf } from "@/test/mcp-clients";
import { connect, responseTo, wire } from "@/test/mcp-scene";
import { eventually } from "@/test/scene";
import { Progress } from "./progress";

const LARGE = { amount: 900 };

async function startPatientDesk(approvers?: object) {
  const desk = await startDesk(largeAmounts(approvers));
  const agent = await desk.gate.addAgent("patient", ["app__*"], { waitSeconds: LONGEST_WAIT_SECONDS });
  const waiters = (count) => eventually(() => expect(desk.context.inFlight.waiters.size).toBe(count));
  return { ...desk, agent, token: agent.token, waiters, proxy: await startIdleProxy(desk.gate) };
}

const rest = async ({ url }, token, path, body?) => {
  const init = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` } };
  return (await fetch(`${url}/api/v1/${path}`, { ...init, body: JSON.stringify(body) })).json();
};
const postCall = (proxy, token, fields?) =>
  rest(proxy, token, "calls", { tool: "app__put", arguments: LARGE, ...fields });

describe("behind a proxy that cuts a connection after 30 idle seconds", () => {
  const callers = {
    ...Object.fromEntries(
      CLIENT_KINDS.map((kind) => [
        `a ${kind} client`,
        async (proxy, token) => (await connect(proxy, token, { kind })).call("app__put", LARGE),
      ]),
    ),
    "an MCP client that takes only JSON": async (proxy, token) =>
      (
        await responseTo(
          wire(proxy, token).call("app__put", LARGE, { headers: { accept: "application/json" } }),
        )
      ).result,
    "a POST": async (proxy, token) => (await postCall(proxy, token)).result,
  };

  test.each(Object.keys(callers))("%s waits for a minute", async (name) => {
    const { gate, proxy, token, waiters } = await startPatientDesk();
    const result = callers[name](proxy, token);
    await waiters(1);
    await proxy.pass(MINUTE);
    await gate.decide((await gate.pendingApproval()).id, "approve");
    expect(textOf(await result)).toBe('{"amount":900}');
  });

  test("a GET waits for a minute", async () => {
    const { gate, proxy, token, waiters } = await startPatientDesk();
    const { id, approvalId } = await postCall(proxy, token, { waitSeconds: 0 });
    const outcome = rest(proxy, token, `calls/${id}?waitSeconds=7200`);
    await waiters(1);
    await proxy.pass(MINUTE);
    await gate.decide(approvalId, "approve");
    expect(await outcome).toMatchObject({ id, status: "done" });
  });

  test("a wait without keep-alives is cut, and its caller has left", async () => {
    const { proxy, token, waiters } = await startPatientDesk();
    const outcome = postCall(proxy, token);
    await waiters(1);
    proxy.stall();
    await expect(outcome).rejects.toThrow();
    await waiters(0);
  });
});

test("a long REST wait is broken off when its token is rotated", async () => {
  const { gate, agent, token, waiters } = await startPatientDesk();
  const brokenOff = expect(postCall(gate, token)).rejects.toThrow();
  await waiters(1);
  await gate.change((change) => issueToken(change, { id: agent.id }));
  await gate.context.snapshots.refresh();
  gate.clock.advance(MINUTE);
  await brokenOff;
  await waiters(0);
});

test("an agent can wait for as long as an approval lives", async () => {
  const { gate, token, waiters } = await startPatientDesk({ expires: "720h" });
  const outcome = postCall(gate, token);
  await waiters(1);
  gate.clock.advance(29 * DAY);
  await gate.decide((await gate.pendingApproval()).id, "approve");
  expect((await outcome).status).toBe("done");
});

test.each(CLIENT_KINDS)("a %s client hears of each vote, without names", async (kind) => {
  const { gate, token, person, approve } = await startPatientDesk({ quorum: 2 });
  const reports = [];
  const mcp = await connect(gate, token, { kind });
  const result = mcp.call("app__put", LARGE, { onprogress: (report) => reports.push(report) });
  const hears = (message) => eventually(() => expect(reports.at(-1)?.message).toBe(message));

  await hears("Waiting for approval: 0 of 2 so far");
  const held = { approvalId: (await gate.pendingApproval()).id };
  await approve(await person("ann"), held);
  await hears("Waiting for approval: 1 of 2 so far");
  await approve(await person("bob"), held);

  expect(textOf(await result)).toBe('{"amount":900}');
  expect(reports.map(({ progress }) => progress)).toEqual(reports.map((_, position) => position));
});

test("progress also rises when a call is held again after its source has reported", () => {
  const sent = [];
  const progress = new Progress((report) => sent.push(report.progress));
  progress.wait("first");
  progress.relay({ progress: 0 });
  progress.relay({ progress: 7.5 });
  progress.wait("second");
  progress.repeat();
  progress.relay({ progress: 0 });
  expect(sent).toEqual([0, 1, 8.5, 9, 10, 11]);
});
