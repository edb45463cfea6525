import fc from "fast-check";
import { expect, test } from "vitest";
import { editWhitelist, setGrantExpiry } from "@/lib/agents/grants";
import { removeAgent, updateAgent } from "@/lib/agents/manage-agents";
import { createTeam } from "@/lib/agents/teams";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { removeSource } from "@/lib/catalog/manage-sources";
import { reviewTools } from "@/lib/catalog/review";
import { HOUR } from "@/lib/core/clock";
import { sweep } from "@/lib/gate/sweep";
import { startGate } from "@/test/gate";
import { eventually, everyEffect, startScene } from "@/test/scene";
import { tool } from "@/test/tools";

const run = (gate, verb, input) => gate.change((change) => verb(change, input));

async function acceptAll(gate) {
  const select = { id: true, offeredPin: true };
  const tools = await gate.context.db.tool.findMany({ where: { state: "quarantined" }, select });
  // The source may change a tool again meanwhile, which refuses the whole review.
  await run(gate, reviewTools, { decision: "accept", tools }).catch((error) => {
    if (error.code !== "CONFLICT" && error.code !== "NOT_FOUND") throw error;
  });
}

async function events(gate, query = "") {
  const { items } = (await gate.admin(`grant-events?limit=1000&${query}`)).body;
  return items.reverse();
}

const spell = ({ action, tool, effect, route, cause }) =>
  `${action === "added" ? "+" : "-"}${tool} ${effect} ${route}: ${cause}`;

test("each route to a tool is told apart", async () => {
  const gate = await startGate();
  const source = await gate.addScriptedSource("app", [tool("get", "read"), tool("put", "write")]);
  const { id } = await gate.addAgent("bot", ["app__get", "app__n*"]);
  const team = await run(gate, createTeam, { name: "ops" });
  await run(gate, updateAgent, { id, teamId: team.id });
  await run(gate, editWhitelist, { holder: { teamId: team.id }, add: ["app__put", "app__get"] });
  await run(gate, classifyTools, { sourceId: source.id, tools: [{ name: "put", effect: "destructive" }] });
  await run(gate, updateAgent, { id, teamId: null });

  source.setTools([tool("put", "write"), tool("new", "write")]);
  await eventually(async () => expect(await events(gate, "route=catalog")).toHaveLength(1));
  await acceptAll(gate);
  await run(gate, removeSource, { id: source.id });

  expect((await events(gate)).map(spell)).toEqual([
    "+app__get read api: edited",
    "+app__put write team: edited",
    "-app__put write reclassified: effect changed",
    "+app__put destructive reclassified: effect changed",
    "-app__put destructive team: left team",
    "-app__get read catalog: tool vanished",
    "+app__new write wildcard: tool accepted",
    "-app__new write removal: source removed",
  ]);
});

test("the gate stops honouring a grant when it expires, and the event bears that moment", async () => {
  const { gate, agent, token } = await startScene();
  await run(gate, setGrantExpiry, { holder: { agentId: agent.id }, pattern: "app__*", seconds: 3600 });
  const { expiresAt } = await gate.context.db.grant.findFirstOrThrow();
  expect((await gate.call(token, "app__get")).status).toBe("done");

  // While the lock is held, no sweep can remove the grant.
  await gate.context.db.$transaction(async (db) => {
    await db.$executeRaw`SELECT FROM installation FOR UPDATE`;
    gate.clock.advance(2 * HOUR);
    expect((await gate.call(token, "app__get")).code).toBe("TOOL_NOT_GRANTED");
  });

  await sweep(gate.context);
  expect(await events(gate, "action=removed&effect=read")).toMatchObject([
    { tool: "app__get", route: "expiry", at: expiresAt.toISOString(), actorId: "gatehouse" },
  ]);
});

test("a database from before grant events gets them at start, once", async () => {
  const { gate } = await startScene();
  await gate.context.db.$executeRaw`TRUNCATE grant_events, granted_tools`;
  await startGate({ databaseUrl: gate.databaseUrl });
  await startGate({ databaseUrl: gate.databaseUrl });
  expect((await events(gate)).map(({ route }) => route)).toEqual(["existing", "existing", "existing"]);
});

test("after any changes, the events sum to what each agent is offered", { timeout: 60_000 }, async () => {
  const gate = await startGate();
  let source = await gate.addScriptedSource("app", everyEffect());
  const teams = [await run(gate, createTeam, { name: "a" }), await run(gate, createTeam, { name: "b" })];
  let made = 0;
  const newAgent = () => gate.addAgent(`bot${made++}`, ["app__p*"]);
  const agents = [await newAgent(), await newAgent()];

  const patterns = fc.subarray(["*", "app__*", "app__p*", "app__get", "app__put", "app__drop", "app__pop"]);
  const choice = fc.record({
    which: fc.nat(1),
    toTeam: fc.boolean(),
    add: patterns,
    remove: patterns,
    seconds: fc.constantFrom(null, 3600, 3 * 3600),
    names: fc.subarray(["get", "put", "drop", "pop"]),
    effect: fc.constantFrom("read", "write", "destructive"),
  });
  const edit = ({ which, toTeam, add, remove, seconds }) => {
    const holder = toTeam ? { teamId: teams[which].id } : { agentId: agents[which].id };
    return run(gate, editWhitelist, { holder, add: add.slice(-2), remove, seconds });
  };
  const steps = [
    edit,
    edit,
    edit,
    ({ which, toTeam, seconds }) =>
      run(gate, updateAgent, { id: agents[which].id, teamId: seconds && teams[Number(toTeam)].id }),
    () => acceptAll(gate),
    async ({ names, effect }) => {
      source.setTools(names.map((name) => tool(name, effect)));
      await gate.context.sources.checkNow(source.id);
    },
    async ({ effect }) => {
      const tools = await gate.context.db.tool.findMany({ where: { name: "put", pin: { not: null } } });
      await run(gate, classifyTools, {
        sourceId: source.id,
        tools: tools.map(({ name }) => ({ name, effect })),
      });
    },
    async () => {
      gate.clock.advance(2 * HOUR);
      await sweep(gate.context);
    },
    async ({ which }) => {
      await run(gate, removeAgent, { id: agents[which].id });
      agents[which] = await newAgent();
    },
    async () => {
      await run(gate, removeSource, { id: source.id });
      source = await gate.addScriptedSource("app", everyEffect());
    },
  ];

  async function compare() {
    const sums = await gate.context.db.grantEvent.groupBy({
      by: ["agentId", "tool", "effect"],
      _sum: { delta: true },
    });
    const summed = sums
      .filter(({ _sum }) => _sum.delta !== 0)
      .map(({ agentId, tool, effect, _sum }) => `${agentId} ${tool} ${effect} ${_sum.delta}`);
    const offered = [];
    for (const { id, token } of agents) {
      for (const { name } of (await gate.request("/api/v1/tools", { token })).body.tools) {
        const known = gate.context.snapshots.latest.toolsByName.tool.get(name);
        if (known) offered.push(`${id} ${name} ${known.effect} 1`);
      }
    }
    expect(summed.sort()).toEqual(offered.sort());
  }

  const walk = fc.sample(fc.tuple(fc.nat(steps.length - 1), choice), {
    seed: 8,
    numRuns: 60,
    unbiased: true,
  });
  for (const [step, input] of walk) {
    await steps[step](input);
    // A source's announcement can land between the two readings.
    await eventually(compare);
  }
  const routes = new Set((await events(gate)).map(({ route }) => route));
  expect(routes).not.toContain("existing");
  expect(routes.size).toBeGreaterThanOrEqual(5);
});
