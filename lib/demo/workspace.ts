import { existsSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setupFailed } from "@/lib/core/errors";
import { claimDataDirectory } from "@/lib/db/embedded/data-directory";
import { layoutOf } from "@/lib/db/embedded/layout";

const MARKER = "demo-workspace";

/** What the invented company keeps beside the workspace's database. */
export function companyFiles(workspace: string) {
  return {
    documents: join(workspace, "documents"),
    messages: join(workspace, "chat.json"),
    progress: join(workspace, "agent-progress.json"),
    /** It is there while the history is being made, which is before anyone can enter. */
    unfinished: join(workspace, "history-unfinished"),
  };
}

/** Returns the demo's own data directory, within the real one. Only a folder that the demo made is ever used or emptied. */
export async function prepareWorkspace(dataDir: string, { fresh }: { fresh: boolean }): Promise<string> {
  const workspace = join(dataDir, "demo");
  try {
    await mkdir(workspace, { recursive: true, mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw setupFailed(`Cannot use ${workspace} for the demo (${code}). Give --data-dir a writable folder.`);
  }

  if (!isWorkspace(workspace)) {
    if ((await readdir(workspace)).length > 0) {
      throw setupFailed(`${workspace} holds files that are not the demo's. Choose another --data-dir.`);
    }
    await writeFile(join(workspace, MARKER), "Gatehouse's demo. --demo --fresh erases everything here.\n");
  }
  if (fresh || existsSync(companyFiles(workspace).unfinished)) await erase(workspace);
  return workspace;
}

/** Real data must never land where `--fresh` would erase it. */
export function refuseWorkspace(dataDir: string): void {
  if (isWorkspace(dataDir)) throw setupFailed(`${dataDir} is the demo's folder. Choose another --data-dir.`);
}

function isWorkspace(folder: string): boolean {
  return existsSync(join(folder, MARKER));
}

async function erase(workspace: string): Promise<void> {
  const lock = await claimDataDirectory(workspace);
  if (!lock) throw setupFailed(`The demo in ${workspace} is running. Stop it before starting it afresh.`);

  const kept = [join(workspace, MARKER), layoutOf(workspace).lock];
  try {
    for (const name of await readdir(workspace)) {
      const path = join(workspace, name);
      if (!kept.includes(path)) await rm(path, { recursive: true, force: true });
    }
  } finally {
    await lock.release();
  }
}
