import { describe, expect, it, onTestFinished, vi } from "vitest";
import { issueToken, setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { removeAgent, updateAgent } from "@/lib/agents/manage-agents";
import { configFrom, mistakesOf } from "@/test/config";
import { createDatabase } from "@/test/database";
import { ADMIN_TOKEN, startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { applyConfig } from "./apply";

const ONE = "token-number-one";
const TWO = "token-number-two";

async function crmSource() {
  const upstream = await startScriptedUpstream({
    tools: [tool("query", "read"), tool("drop", "destructive")],
  });
  onTestFinished(() => upstream.stop());
  return { upstream, crm: { kind: "mcp", zone: "internal", url: upstream.url } };
}

/** A gate that was started with a file. `apply` stands for the next start. */
async function startWith(file?: object | string, databaseUrl?: string) {
  const gate = await startGate({ databaseUrl, config: file && (await configFrom(file)) });
  const { db } = gate.context;
  await vi.waitUntil(() => gate.context.sources.eachTriedOnce, { timeout: 10_000 });
  const agent = (name) => db.agent.findUniqueOrThrow({ where: { name }, include: { grants: true } });
  return {
    ...gate,
    db,
    agent,
    apply: async (next) => applyConfig(gate.context, await configFrom(next)),
    accepts: async (token) => (await gate.request("/api/v1/tools", { token })).status === 200,
    async setStatus(name, status) {
      const { id } = await agent(name);
      await gate.change((change) => setAgentStatus(change, { id, status }));
    },
  };
}

it("sets up sources, teams, agents and limits, and applying it again records nothing", async () => {
  const { crm } = await crmSource();
  const file = {
    sources: { crm: { ...crm, content: null, tools: { drop: { effect: "write" } } } },
    teams: { support: { tools: ["crm__query"] } },
    agents: { bot: { token: ONE, team: "support", tools: ["crm__drop"], wait: "2m" } },
    limits: { callSeconds: 5, jsonDepth: 64 },
  };
  const gate = await startWith(file);

  expect(await gate.call(ONE, "crm__query")).toMatchObject({ status: "done" });
  expect(await gate.call(ONE, "crm__drop")).toMatchObject({ status: "done" });
  expect(await gate.agent("bot")).toMatchObject({ managed: true, tokenManaged: true, waitSeconds: 120 });
  const installation = await gate.db.installation.findFirst();
  expect(installation.limits).toEqual({ callSeconds: 5 });

  const records = await gate.db.record.findMany();
  expect(JSON.stringify(records.map(({ data }) => data))).not.toContain(ONE);
  await gate.apply(file);
  expect(await gate.db.record.count()).toBe(records.length);
  expect(await gate.db.installation.findFirst()).toEqual(installation);
});

it("removes what the file no longer declares, and nothing that the console made", async () => {
  const { crm } = await crmSource();
  const bot = { token: ONE, team: "support", tools: ["crm__query"], wait: 5 };
  const gate = await startWith({
    sources: { crm },
    teams: { support: {} },
    agents: { bot },
    limits: { jsonDepth: 9 },
  });
  const { id, teamId } = await gate.agent("bot");
  await gate.addAgent("laptop", [], { teamId });
  await gate.change((change) => editWhitelist(change, { holder: { agentId: id }, add: ["crm__drop"] }));

  await gate.apply({ sources: { crm }, agents: { bot: {} } });
  expect(await gate.agent("bot")).toMatchObject({
    teamId: null,
    waitSeconds: 45,
    grants: [{ pattern: "crm__drop" }],
  });
  expect(await gate.accepts(ONE)).toBe(false);
  expect(gate.context.limits.jsonDepth).toBe(64);

  await gate.apply({});
  expect(await gate.db.agent.findMany()).toMatchObject([{ name: "laptop", teamId: null }]);
  expect([await gate.db.source.count(), await gate.db.team.count()]).toEqual([0, 0]);
});

it("changes nothing at a start with no file, and refuses an empty file that would remove something", async () => {
  const first = await startWith("# nothing yet\n");
  await first.apply({ agents: { bot: { token: ONE } } });
  const second = await startWith(undefined, first.databaseUrl);

  expect(await mistakesOf(second.apply(""))).toEqual([expect.stringContaining("the file is empty")]);
  expect(await second.accepts(ONE)).toBe(true);
});

it("applies nothing of a file that names a missing source or team, or the admin token", async () => {
  const { crm } = await crmSource();
  const gate = await startWith();
  await gate.addScriptedSource("wiki", []);
  const agents = {
    bot: { team: "suport", token: ADMIN_TOKEN, tools: ["wiki__*", "crn__query", "Wiki__read"] },
  };

  expect(await mistakesOf(gate.apply({ sources: { crm }, teams: { support: {} }, agents }))).toEqual([
    expect.stringContaining("names no team. Did you mean support?"),
    expect.stringContaining("is also GATEHOUSE_ADMIN_TOKEN"),
    expect.stringContaining("crn__query names no source. Did you mean crm__query?"),
    expect.stringContaining("Did you mean wiki__read?"),
  ]);
  expect([await gate.db.source.count(), await gate.db.team.count()]).toEqual([1, 0]);
});

it("takes zone, content and effects from a preset, until the preset is taken out", async () => {
  const upstream = await startScriptedUpstream({
    tools: [tool("fetch", "destructive", { annotations: {} })],
  });
  onTestFinished(() => upstream.stop());
  const web = { kind: "mcp", url: upstream.url };
  const gate = await startWith({ sources: { web: { ...web, preset: "fetch" } } });
  const classified = async () => (await gate.admin("tools")).body.items[0];
  expect(await classified()).toMatchObject({ zone: "external", content: "public", effect: "read" });

  await gate.apply({ sources: { web: { ...web, zone: "trusted" } } });
  expect(await classified()).toMatchObject({ zone: "trusted", content: "records", effect: "destructive" });
});

it("lets replicas start together", async () => {
  const { crm } = await crmSource();
  const file = { sources: { crm }, agents: { bot: { token: ONE, tools: ["crm__*"] } } };
  const databaseUrl = await createDatabase();
  const gates = await Promise.all([1, 2, 3].map(() => startWith(file, databaseUrl)));

  expect(await gates[0].db.record.count({ where: { actorId: "config-file" } })).toBe(4);
  for (const gate of gates) expect(await gate.accepts(ONE)).toBe(true);
});

it("leaves a changed tool in quarantine and a paused agent paused", async () => {
  const { crm, upstream } = await crmSource();
  const file = (token) => ({
    sources: { crm },
    agents: { bot: { token, tools: ["crm__*"] }, other: { token: `${token}!` } },
  });
  const first = await startWith(file(ONE));
  await first.setStatus("other", "paused");
  await first.stop();
  upstream.setTools([tool("query", "read", { description: "Now different." })]);

  const second = await startWith(file(TWO), first.databaseUrl);
  await second.apply(file(TWO));
  expect(await second.call(TWO, "crm__query")).toMatchObject({ code: "TOOL_QUARANTINED" });
  expect(await second.agent("other")).toMatchObject({ status: "paused" });
});

it("keeps the console from editing what it manages", async () => {
  const gate = await startWith({ agents: { bot: { token: ONE, tools: ["*"] } } });
  const { id } = await gate.agent("bot");
  for (const edit of [
    (change) => updateAgent(change, { id, waitSeconds: 1 }),
    (change) => editWhitelist(change, { holder: { agentId: id }, remove: ["*"] }),
    (change) => issueToken(change, { id }),
    (change) => removeAgent(change, { id }),
  ]) {
    await expect(gate.change(edit)).rejects.toThrow("is managed in the configuration file");
  }
});

it("reports names that the source does not offer", async () => {
  const { crm } = await crmSource();
  const tools = { dorp: { effect: "destructive" }, query: { arguments: { m: "sql", statement: "sql" } } };
  const gate = await startWith({
    sources: { crm: { ...crm, tools } },
    agents: { bot: { tools: ["crm__qeury", "crm__d*"] } },
  });

  const expected = [
    expect.stringMatching(/yaml:8: sources.crm.tools.dorp: crm offers no such tool.* Did you mean drop\?/),
    expect.stringMatching(/sources.crm.tools.query.arguments.statement: the tool has no such argument/),
    expect.stringMatching(/agents.bot.tools.0: crm__qeury matches nothing.* Did you mean crm__query\?/),
  ];
  await vi.waitFor(async () => {
    const faults = await gate.db.sourceFault.findMany({ orderBy: { id: "asc" } });
    expect(faults.map(({ message }) => message)).toEqual(expected);
  }, 10_000);
  expect(gate.logged).toEqual(expected);
});

describe("tokens", () => {
  it("can be swapped between agents, and follow a renamed agent", async () => {
    const gate = await startWith({ agents: { a: { token: ONE }, b: { token: TWO } } });
    const before = await gate.agent("a");
    await gate.apply({ agents: { a: { token: TWO }, b: { token: ONE } } });
    expect((await gate.agent("b")).tokenHash).toBe(before.tokenHash);

    await gate.apply({ agents: { c: { token: ONE } } });
    expect([await gate.accepts(ONE), await gate.accepts(TWO)]).toEqual([true, false]);
  });

  it("never work again once revoked, while a new one brings the agent back", async () => {
    const gate = await startWith({ agents: { bot: { token: ONE } } });
    await gate.setStatus("bot", "revoked");
    await gate.apply({ agents: { bot: { token: ONE } } });
    expect(await gate.accepts(ONE)).toBe(false);

    await gate.apply({ agents: { bot: { token: TWO } } });
    expect(await gate.accepts(TWO)).toBe(true);
    for (const name of ["bot", "renamed"]) {
      const again = gate.apply({ agents: { [name]: { token: ONE } } });
      expect(await mistakesOf(again)).toEqual([expect.stringContaining("was revoked")]);
    }
  });

  it("may not be those of an agent from the console", async () => {
    const gate = await startWith();
    const { token } = await gate.addAgent("laptop", []);
    expect(await mistakesOf(gate.apply({ agents: { bot: { token } } }))).toEqual([
      expect.stringContaining("is also laptop's"),
    ]);
  });
});

describe("a name that was made in the console", () => {
  it("is taken over with its id, pins, token and grants", async () => {
    const { crm } = await crmSource();
    const gate = await startWith();
    const sourceId = await gate.addSource("crm", { kind: "mcp", url: crm.url });
    const { id, token } = await gate.addAgent("bot", ["crm__query", "crm__drop"]);
    const pinned = await gate.db.tool.findMany();

    await gate.apply({ sources: { crm }, agents: { bot: { tools: ["crm__drop"] } } });
    expect(await gate.db.source.findMany()).toMatchObject([{ id: sourceId, managed: true, revision: 1 }]);
    expect(await gate.db.tool.findMany()).toEqual(pinned);
    expect(await gate.agent("bot")).toMatchObject({ id, managed: true, tokenManaged: false });
    expect(await gate.db.grant.findMany({ where: { managed: true } })).toMatchObject([
      { pattern: "crm__drop" },
    ]);
    expect(await gate.call(token, "crm__query")).toMatchObject({ status: "done" });
  });

  it("is refused while the file leaves out one of its settings", async () => {
    const { crm } = await crmSource();
    const gate = await startWith();
    await gate.addSource("crm", { kind: "mcp", url: crm.url, headers: { Authorization: "Bearer x" } });
    await gate.addAgent("bot", [], { waitSeconds: 5 });

    expect(await mistakesOf(gate.apply({ sources: { crm }, agents: { bot: {} } }))).toEqual([
      expect.stringContaining("would be lost. Add headers.Authorization,"),
      expect.stringContaining("would be lost. Add wait,"),
    ]);
  });
});

describe("rules", () => {
  const noDrops = { name: "no-drops", tools: ["crm__drop"], agents: ["bot"], verdict: "deny" };

  it("are applied with the rest, kept as they are when applied again, and removed with the file's", async () => {
    const { crm } = await crmSource();
    const file = { sources: { crm }, agents: { bot: { token: ONE, tools: ["crm__*"] } }, rules: [noDrops] };
    const gate = await startWith(file);
    const body = { tool: "crm__drop", arguments: {}, waitSeconds: 0 };
    const code = async () => (await gate.request("/api/v1/calls", { token: ONE, body })).body.code;
    expect(await code()).toBe("POLICY_DENIED");

    await gate.apply(file);
    expect(gate.context.snapshots.latest.policy.version).toBe(1);
    await gate.apply({ ...file, rules: [] });
    expect(await code()).toBe("APPROVAL_PENDING");
  });

  it("must name sources, agents and teams that exist, and are safe from an empty file", async () => {
    const gate = await startWith({ rules: [{ name: "all", verdict: "deny" }] });
    const misspelt = { agents: { bots: {} }, rules: [{ ...noDrops, teams: ["support"] }] };
    expect(await mistakesOf(gate.apply(misspelt))).toEqual([
      expect.stringMatching(/rules.0.tools.0: crm__drop names no source/),
      expect.stringMatching(/rules.0.agents.0: names no agent. Did you mean bots\?/),
      expect.stringMatching(/rules.0.teams.0: names no team/),
    ]);
    expect(await mistakesOf(gate.apply("# nothing"))).toEqual([expect.stringMatching(/the file is empty/)]);
    expect(await gate.db.agent.count()).toBe(0);
    expect(gate.context.snapshots.latest.policy.rules).toHaveLength(1);
  });
});
