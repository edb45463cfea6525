import type { Context } from "@/lib/context";
import { commandLineActor } from "@/lib/core/actor";
import { setupFailed } from "@/lib/core/errors";
import { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { countOtherProcesses, signal } from "@/lib/db/signals";
import { publicJwk } from "@/lib/receipts/sign";
import { Recorder } from "@/lib/records/recorder";
import { publicKeyOf } from "./checkpoint";
import { makeCheckpoint, trySigning } from "./checkpoints";

/**
 * Adds a root key and seals all roots under the new master key, in one transaction. The old keys sign the log as it
 * stands and the new ones sign the same, so the old ones cannot add to it. Returns the new keys.
 */
export async function rotateKey(context: Context, masterKey: string, onRecord?: () => void): Promise<Keys> {
  await refuseIfRunning(context.db);
  // A long backlog would outlast the transaction.
  await makeCheckpoint(context, { onlyIfChanged: true, onRecord });

  const sealedRootKey = Keys.createSealedRoot(masterKey, context.keys);
  const keys = Keys.unseal(masterKey, sealedRootKey);
  await new Recorder({ ...context, keys }).transaction(async ({ db, record }) => {
    await db.$executeRaw`SELECT FROM installation FOR UPDATE`;
    context.keys.confirm((await db.installation.findFirstOrThrow()).sealedRootKey);
    await refuseIfRunning(db);

    const checkpoint = await makeCheckpoint({ ...context, db });
    if (
      !(await trySigning({ ...context, db, keys }, { checkpoint, lastNumber: checkpoint.number }, checkpoint))
    )
      throw setupFailed("Another process signed a checkpoint meanwhile. Nothing was changed: try again.");
    await db.installation.updateMany({ data: { sealedRootKey, version: { increment: 1 } } });
    // Their cookies and tokens were made with the old keys.
    await db.session.deleteMany();
    await db.connection.deleteMany();
    await signal(db, "snapshot");
    record({
      kind: "gate.key_rotated",
      actorId: commandLineActor.id,
      data: {
        via: commandLineActor.via,
        checkpointKey: publicKeyOf(keys.checkpointSigning),
        formerReceiptKey: await publicJwk(context.keys),
      },
    });
  });
  return keys;
}

/** A running process could only learn the new root through the old key, which would hand it to whoever has that. */
async function refuseIfRunning(db: Transaction): Promise<void> {
  const running = await countOtherProcesses(db);
  if (running > 0)
    throw setupFailed(
      `Gatehouse is running on this database (processes: ${running}). Stop every replica first.`,
    );
}
