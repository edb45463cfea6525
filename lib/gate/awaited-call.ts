import type { Context } from "@/lib/context";
import type { HeldCall } from "@/lib/db/generated/client";

/** How a held call stands, without what it keeps sealed, which may be megabytes. */
export type AwaitedCall = Pick<
  HeldCall,
  | "id"
  | "runId"
  | "tool"
  | "status"
  | "code"
  | "publicMessage"
  | "approvalId"
  | "heardPending"
  | "deliveredAt"
>;

const QUERY = `
  SELECT id, run_id AS "runId", tool, status, code, public_message AS "publicMessage", approval_id AS "approvalId",
    heard_pending AS "heardPending", delivered_at AS "deliveredAt"
  FROM held_calls WHERE id = $1`;

/** Every waiter asks at every step of its call, so this is a prepared statement. */
export async function readAwaitedCall(
  { gatePool }: Context,
  callId: string,
): Promise<AwaitedCall | undefined> {
  const { rows } = await gatePool.query<AwaitedCall>({ name: "awaited call", text: QUERY, values: [callId] });
  return rows[0];
}
