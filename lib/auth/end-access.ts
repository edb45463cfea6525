import type { Change } from "@/lib/records/change";
import { revokeApiTokens } from "./api-tokens";
import { endConnections } from "./connections";
import { endSessionsOf } from "./sessions";

/** Ends, for good, everything that acts as this person. For changes that have already been authorised. */
export async function endAccessOf(change: Change, userId: string): Promise<void> {
  await endSessionsOf(change, userId);
  await revokeApiTokens(change, { userId });
  await endConnections(change, { agent: { ownerId: userId } }, "access ended");
  const { count } = await change.db.sourceAccount.deleteMany({ where: { userId } });
  if (count > 0) change.record({ kind: "user.accounts_dropped", data: { userId, count } });
}
