import { declareTokens, setAgentStatus } from "@/lib/agents/access";
import { declareWhitelist, isDeclared } from "@/lib/agents/grants";
import { createAgent, findAgent, removeAgent, updateAgent } from "@/lib/agents/manage-agents";
import { createTeam, removeTeam } from "@/lib/agents/teams";
import { DEFAULT_WAIT_SECONDS } from "@/lib/agents/wait";
import { setModelAccess } from "@/lib/models/access";
import type { Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import type { LoadedConfig } from "./load";
import type { DeclaredAgent, DeclaredTeam } from "./read-agent";
import { byName, dropped, type Stored } from "./stored";

export async function applyAgents(change: Change, config: LoadedConfig, stored: Stored): Promise<void> {
  for (const { id } of dropped(stored.agents, config.agents)) await removeAgent(change, { id });

  const present = await readPresent(change);
  const teamIds = new Map([...stored.teams.values()].map(({ name, id }) => [name, id]));
  for (const team of config.teams) teamIds.set(team.name, await applyTeam(change, team, present));

  const agents = new Map<string, DeclaredAgent>();
  for (const agent of config.agents) {
    const teamId = (agent.team && teamIds.get(agent.team)) || null;
    agents.set(await applyAgent(change, { ...agent, teamId }, present), agent);
  }
  // Before, so that a token which leaves the file is revoked, and after, since a new one brings its agent back.
  await restrict(change, agents);
  await declareTokens(change, new Map([...agents].map(([id, { token }]) => [id, token])));
  await restrict(change, agents);

  for (const { id } of dropped(stored.teams, config.teams)) await removeTeam(change, { id });
}

type Present = Awaited<ReturnType<typeof readPresent>>;

/** Read at once, so that what already agrees with the file costs no query. Removing a provider may have changed it. */
async function readPresent({ db }: Change) {
  const include = { grants: true };
  return {
    teams: byName(await db.team.findMany({ include })),
    agents: byName(await db.agent.findMany({ include })),
  };
}

/** The file can pause or revoke an agent. It never resumes one. */
async function restrict(change: Change, agents: Map<string, DeclaredAgent>): Promise<void> {
  for (const [id, { status }] of agents) {
    if (status && (await findAgent(change, id)).status !== "revoked")
      await setAgentStatus(change, { id, status });
  }
}

async function applyTeam(change: Change, { name, tools }: DeclaredTeam, present: Present): Promise<string> {
  const team = present.teams.get(name);
  const { id } = team ?? (await createTeam(change, { name }));
  if (team && !team.managed) {
    await change.db.team.update({ where: { id }, data: { managed: true } });
    change.record({ kind: "team.taken_over", data: { teamId: id, name } });
  }
  if (!isDeclared(team?.grants ?? [], tools)) await declareWhitelist(change, { teamId: id }, tools);
  return id;
}

async function applyAgent(
  change: Change,
  {
    name,
    tools,
    teamId,
    mayRequest = [],
    models = [],
    modelContent = "records",
    contract = null,
    wait = DEFAULT_WAIT_SECONDS,
  }: DeclaredAgent & { teamId: string | null },
  present: Present,
): Promise<string> {
  const agent = present.agents.get(name);
  const fields = { teamId, waitSeconds: wait, mayRequest };
  const { id } = agent ?? (await createAgent(change, { name, ...fields }));
  if (agent && !agent.managed) {
    await change.db.agent.update({ where: { id }, data: { managed: true } });
    change.record({ kind: "agent.taken_over", agentId: id, data: { name } });
  }
  if (agent && changedFields(agent, fields)) await updateAgent(change, { id, ...fields });
  const access = { models, modelContent, contract };
  if (!agent || changedFields(agent, access)) await setModelAccess(change, { id, ...access });
  if (!isDeclared(agent?.grants ?? [], tools)) await declareWhitelist(change, { agentId: id }, tools);
  return id;
}
