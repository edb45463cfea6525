import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { actingAgent } from "@/lib/gate/acting-agent";
import type { Caller } from "@/lib/gate/authenticate";
import { stringifyJson } from "@/lib/json/stringify";

/**
 * Held calls and results are bound to a run. A person's trials have their own, so they never meet the agent's.
 * Each `occasion` is another run.
 */
export async function trialCaller(
  context: Context,
  actor: Actor,
  { agentId, subject }: { agentId: string; subject?: string },
  occasion = "trial",
): Promise<Caller> {
  const digest = context.keys.digest("payload", stringifyJson([occasion, actor.id, agentId, subject ?? ""]));
  const id = `run_${Buffer.from(digest, "base64url").toString("hex").slice(0, 21)}`;
  const run = { id, subject, triedBy: actor.id };

  const snapshot = await context.snapshots.confirmed();
  const agent = actingAgent(snapshot, agentId, run);
  if (!agent) throw notFound("agent");
  return { agent, run, snapshot, micros: 0 };
}
