import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import { findAgent } from "./manage-agents";

const observation = z.strictObject({
  id: z.string(),
  hours: z
    .number()
    .min(0)
    .max(14 * 24),
});

/** For that many hours, the agent's default holds are recorded and not made. Zero ends observe mode now. */
export async function setObserveMode(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the policy");
  const { id, hours } = parseInput(observation, input);
  const { name } = await findAgent(change, id);

  const until = hours > 0 ? new Date(change.now.getTime() + hours * HOUR) : null;
  await change.db.agent.update({ where: { id }, data: { observeUntil: until } });
  change.record({
    kind: until ? "agent.observe_started" : "agent.observe_ended",
    agentId: id,
    data: { name, until },
  });
}
