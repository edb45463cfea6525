import type { Transaction } from "@/lib/db/client";
import type { HeldCall } from "@/lib/db/generated/client";

/** SQL for the calls that were sent with these arguments, as the agent gave them or as a person edited them. */
export const dispatchesWithDigest = (digest: string) => `(
  SELECT * FROM dispatches WHERE arguments_digest = ${digest}
  UNION ALL
  SELECT * FROM dispatches WHERE call_id = ANY (ARRAY(SELECT id FROM held_calls WHERE edited_digest = ${digest}))) AS sent`;

/** Those of them whose outcome is known to be lost, the latest first. */
export async function findUnknownCalls(
  db: Transaction,
  { agentId, tool, argumentsDigest }: Pick<HeldCall, "agentId" | "tool" | "argumentsDigest">,
): Promise<string[]> {
  const rows = await db.$queryRawUnsafe<{ id: string }[]>(
    `SELECT DISTINCT call_id AS id FROM ${dispatchesWithDigest("$1")}
     WHERE agent_id = $2 AND tool = $3 AND unknown ORDER BY id DESC`,
    argumentsDigest,
    agentId,
    tool,
  );
  return rows.map(({ id }) => id);
}
