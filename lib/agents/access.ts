import { z } from "zod";
import { cancelHeldCalls } from "@/lib/approvals/end";
import { authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { newToken } from "@/lib/crypto/tokens";
import type { Change } from "@/lib/records/change";
import { findAgent } from "./manage-agents";

/**
 * Gives the agent a new token, which is never shown again. The old one and its run tokens stop working.
 * An owner may do this, but only an admin brings back an agent that was revoked.
 */
export async function issueToken(change: Change, input: { id: string }): Promise<{ token: string }> {
  const agent = await findAgent(change, input.id);
  if (agent.ownerId !== change.actor.id || agent.status === "revoked")
    authorize(change.actor, "manage agents");
  refuseIfManaged(change.actor, agent.tokenManaged, `The token of ${agent.name}`);

  const token = newToken("gha");
  await change.db.agent.update({
    where: { id: agent.id },
    data: {
      tokenHash: change.context.keys.digest("token", token),
      status: agent.status === "revoked" ? "active" : agent.status,
    },
  });
  change.record({ kind: "agent.token_issued", agentId: agent.id, data: { name: agent.name } });
  return { token };
}

const statusChange = z.strictObject({ id: z.string(), status: z.enum(["active", "paused", "revoked"]) });

const EVENTS = { active: "agent.resumed", paused: "agent.paused", revoked: "agent.revoked" } as const;

/**
 * Pausing and revoking both cancel the agent's held calls, and both work on an agent from the configuration
 * file. A revoked token never works again; its digest is kept so that the file cannot bring it back.
 */
export async function setAgentStatus(change: Change, input: z.input<typeof statusChange>): Promise<void> {
  authorize(change.actor, "manage agents");
  const { id, status } = parseInput(statusChange, input);
  const agent = await findAgent(change, id);
  if (agent.status === status) return;
  if (agent.status === "revoked") {
    throw new GatehouseError("CONFLICT", `${agent.name} was revoked. Give it a new token to bring it back.`);
  }

  await change.db.agent.update({ where: { id }, data: { status } });
  change.record({ kind: EVENTS[status], agentId: id, data: { name: agent.name } });
  if (status !== "active")
    await cancelHeldCalls(change, id, status === "paused" ? "AGENT_PAUSED" : "AGENT_REVOKED");
}
