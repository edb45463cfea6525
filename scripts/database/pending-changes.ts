import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { migrate } from "@/lib/db/migrate";
import { diffAgainstSchema } from "./schema-diff";

/** The SQL for whatever prisma/schema says and the migrations do not yet do. */
export async function pendingChanges(): Promise<string | undefined> {
  const database = await startThrowawayDatabase();
  try {
    await migrate(database.url);
    return await diffAgainstSchema(database.url);
  } finally {
    await database.stop();
  }
}
