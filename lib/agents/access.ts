import { z } from "zod";
import { cancelHeldCalls } from "@/lib/approvals/end";
import { authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { newToken } from "@/lib/crypto/tokens";
import type { Agent } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { byId } from "./fields";
import { createAgent, findAgent, refuseIfPersonal } from "./manage-agents";

export async function createAgentWithToken(
  change: Change,
  input: unknown,
): Promise<{ id: string; token: string }> {
  const { id } = await createAgent(change, input);
  return { id, ...(await issueToken(change, { id })) };
}

/**
 * Gives the agent a new token, which is never shown again. The old one and its run tokens stop working.
 * An owner may do this, but only an admin brings back an agent that was revoked.
 */
export async function issueToken(change: Change, input: unknown): Promise<{ token: string }> {
  const agent = await findAgent(change, parseInput(byId, input).id);
  if (agent.ownerId !== change.actor.id || agent.status === "revoked")
    authorize(change.actor, "manage agents");
  refuseIfPersonal(agent, "It has no token: its clients sign in.");
  refuseIfManaged(change.actor, agent.tokenManaged, `The token of ${agent.name}`);

  const token = newToken("gha");
  await storeToken(change, agent, change.context.keys.digest("token", token));
  return { token };
}

/**
 * Sets the tokens that the configuration file gives, by agent id. Where it gives none, one that it gave
 * before stops working and one from the console stays. A new token brings a revoked agent back.
 */
export async function declareTokens(change: Change, tokens: Map<string, string | undefined>): Promise<void> {
  authorize(change.actor, "manage agents");
  const agents = await change.db.agent.findMany({ where: { id: { in: [...tokens.keys()] } } });
  const updates = agents.flatMap((agent) => {
    const token = tokens.get(agent.id);
    const tokenHash = token === undefined ? null : change.context.keys.digest("token", token);
    const differs = agent.tokenManaged ? tokenHash !== agent.tokenHash : tokenHash !== null;
    return differs ? [{ agent, tokenHash }] : [];
  });

  // All are released first, so that two agents can swap tokens.
  await change.db.agent.updateMany({
    where: { id: { in: updates.map(({ agent }) => agent.id) } },
    data: { tokenHash: null },
  });
  for (const { agent, tokenHash } of updates) await storeToken(change, agent, tokenHash);
}

async function storeToken(change: Change, agent: Agent, tokenHash: string | null): Promise<void> {
  const comesBack = agent.status === "revoked" && tokenHash !== null && tokenHash !== agent.tokenHash;
  await change.db.agent.update({
    where: { id: agent.id },
    data: {
      tokenHash,
      tokenManaged: tokenHash !== null && change.actor.via === "file",
      status: comesBack ? "active" : agent.status,
    },
  });
  const kind = tokenHash === null ? "agent.token_removed" : "agent.token_issued";
  change.record({ kind, agentId: agent.id, data: { name: agent.name } });
}

const statusChange = byId.extend({ status: z.enum(["active", "paused", "revoked"]) });

const EVENTS = { active: "agent.resumed", paused: "agent.paused", revoked: "agent.revoked" } as const;

/**
 * Pausing and revoking both cancel the agent's held calls, and both work on an agent from the configuration
 * file. A revoked token never works again; its digest is kept so that the file cannot bring it back.
 */
export async function setAgentStatus(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage agents");
  const { id, status } = parseInput(statusChange, input);
  const agent = await findAgent(change, id);
  if (agent.status === status) return;
  if (status === "revoked")
    refuseIfPersonal(agent, "Pause it, disconnect its clients or disable its person.");
  if (agent.status === "revoked") {
    throw new GatehouseError("CONFLICT", `${agent.name} was revoked. Give it a new token to bring it back.`);
  }

  await change.db.agent.update({ where: { id }, data: { status } });
  if (status === "revoked" && agent.tokenHash) {
    await change.db.revokedToken.create({ data: { tokenHash: agent.tokenHash } });
  }
  change.record({ kind: EVENTS[status], agentId: id, data: { name: agent.name } });
  if (status !== "active")
    await cancelHeldCalls(
      change,
      { agentId: id },
      status === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED",
      change.now,
    );
}
