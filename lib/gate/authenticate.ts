import { readAccessToken } from "@/lib/auth/connection-tokens";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import type { Run } from "@/lib/core/run";
import type { GateAgent, Snapshot } from "./snapshot";

export interface Caller {
  agent: GateAgent;
  run: Run;
  /** For a personal agent, the connection whose access token was sent. */
  connectionId?: string;
  /** The snapshot that the agent was found in. */
  snapshot: Snapshot;
  /** How long authentication took. */
  micros: number;
  /** The W3C trace context that it sent, if spans are on. */
  traceparent?: string;
}

/** Takes an agent's token or a run token. A paused agent gets through, so that its calls are refused on the record. */
export async function authenticate(context: Context, token: string): Promise<Caller> {
  const started = performance.now();
  const snapshot = await context.snapshots.confirmed();

  const { tokenHash, run } = context.knownTokens.read(token, snapshot);
  const agent = snapshot.agentsByTokenHash.get(tokenHash);
  if (!agent || agent.status === "revoked") {
    throw new GatehouseError("UNAUTHENTICATED", "The token is not an agent's, or was rotated or revoked.");
  }
  if (run && run.expiresAt <= context.clock.now()) {
    throw new GatehouseError("UNAUTHENTICATED", "The run token has expired. Start a new run.");
  }

  const micros = Math.round((performance.now() - started) * 1000);
  return { agent, run: run ?? { id: agent.id, ownerId: agent.ownerId }, snapshot, micros };
}

/** Takes the access token of a client that a person has connected. */
export async function authenticateConnection(context: Context, token: string): Promise<Caller> {
  const started = performance.now();
  const { snapshots, clock } = context;
  const access = readAccessToken(context, token);
  if (!access || access.expiresAt <= clock.now()) {
    throw new GatehouseError("UNAUTHENTICATED", "The access token is not valid here, or has expired.");
  }
  const { connectionId } = access;
  // Another replica may have made the connection a moment ago.
  if (access.version > snapshots.latest.version) await snapshots.refresh();

  const snapshot = await snapshots.confirmed();
  const agent = snapshot.agents.get(snapshot.connections.get(connectionId)?.agentId ?? "");
  if (!agent) throw new GatehouseError("UNAUTHENTICATED", "This connection has ended. Connect again.");
  const micros = Math.round((performance.now() - started) * 1000);
  return { agent, run: { id: agent.id, ownerId: agent.ownerId }, connectionId, snapshot, micros };
}

/** For a stream, which outlives the check of its token. It may only end something, since it trusts any snapshot. */
export function isStillAuthenticated({ snapshots, clock }: Context, caller: Caller): boolean {
  const { agent, run, connectionId } = caller;
  if (connectionId) return (snapshots.latest.connections.get(connectionId)?.expiresAt ?? 0) > clock.now();
  const current = snapshots.latest.agents.get(agent.id);
  const hasExpired = run.expiresAt !== undefined && run.expiresAt <= clock.now();
  return current?.tokenHash === agent.tokenHash && current.status !== "revoked" && !hasExpired;
}
