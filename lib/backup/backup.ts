import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { to as copyTo } from "pg-copy-streams";
import { setupFailed } from "@/lib/core/errors";
import { Keys } from "@/lib/crypto/keys";
import { renameDurably } from "@/lib/db/embedded/secret-file";
import { requireSealedRoots } from "@/lib/db/installation";
import { ArchiveWriter } from "./archive";
import {
  copyTarget,
  countingRows,
  describeDatabase,
  type Manifest,
  type OnRows,
  withConnection,
} from "./contents";

export interface Job {
  databaseUrl: string;
  secret: string;
  file: string;
  now: Date;
  onRows: OnRows;
}

/** The file appears only once it is whole and on the disk. */
export async function backUp(job: Job): Promise<Manifest> {
  const { file } = job;
  if (existsSync(file)) throw setupFailed(`${file} exists, and a backup replaces nothing. Name a new file.`);
  const draftName = `${file}.${randomUUID().slice(0, 8)}.partial`;
  const draft = await open(draftName, "ax", 0o600).catch(({ code }) => {
    throw setupFailed(`Cannot write in ${dirname(file)} (${code}).`);
  });
  try {
    const manifest = await writeSnapshot(new ArchiveWriter(draft, job.secret), job);
    await draft.sync();
    await renameDurably(draftName, file);
    return manifest;
  } finally {
    await draft.close();
    await rm(draftName, { force: true });
  }
}

/** Every table as it stood at one moment. No call waits for it. */
function writeSnapshot(archive: ArchiveWriter, { databaseUrl, secret, now, onRows }: Job): Promise<Manifest> {
  return withConnection(databaseUrl, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    // Under any other key, the backup could be read but not used.
    Keys.unseal(secret, await requireSealedRoots(client));

    const manifest = { takenAt: now.toISOString(), ...(await describeDatabase(client)) };
    await archive.writeSection([Buffer.from(JSON.stringify(manifest))]);
    for (const table of manifest.tables) {
      const rows = client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`));
      // Closing the connection midway fails the stream once more, after its reader has gone.
      rows.on("error", () => {});
      await archive.writeSection(countingRows(rows, onRows));
    }
    return manifest;
  });
}
