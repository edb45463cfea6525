import { existsSync } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { setupFailed } from "@/lib/core/errors";
import { isRoot } from "./accounts";
import { layoutOf } from "./layout";
import { type Lock, type LockOptions, lockDataDirectory } from "./lock";
import { createSecretFile, readSecretFile } from "./secret-file";

export function holdsDatabase(dataDir: string): boolean {
  return existsSync(layoutOf(dataDir).cluster);
}

/** Creates the directory if need be and locks it. Returns nothing if another process has it. */
export async function claimDataDirectory(dataDir: string, options?: LockOptions): Promise<Lock | undefined> {
  if (process.platform === "win32") {
    throw setupFailed("The embedded database does not run on Windows. Use WSL, or set DATABASE_URL.");
  }
  if (isRoot() && process.platform !== "linux") {
    throw setupFailed(
      "The embedded database runs for root only on Linux. Use another user, or set DATABASE_URL.",
    );
  }
  await refuseOtherOwner(dataDir);
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await lockDataDirectory(dataDir, options);
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    throw setupFailed(
      `Cannot use ${dataDir} as the data directory (${code}). Give --data-dir a writable folder.`,
    );
  }
}

/** Root could run another user's directory, but would leave files in it that lock that user out. */
async function refuseOtherOwner(dataDir: string): Promise<void> {
  const owner = (await stat(layoutOf(dataDir).password).catch(() => undefined))?.uid;
  if (owner !== undefined && owner !== process.getuid?.()) {
    throw setupFailed(`The data in ${dataDir} belongs to user ${owner}. Run Gatehouse as that user.`);
  }
}

/** A key is only ever made for a new database: another one could not open what is stored. */
export async function loadMasterKey(dataDir: string): Promise<string> {
  const { masterKey } = layoutOf(dataDir);
  if (existsSync(masterKey)) return readSecretFile(masterKey);
  if (!holdsDatabase(dataDir)) return createSecretFile(masterKey);
  throw setupFailed(
    `The database in ${dataDir} has no master key beside it. Set GATEHOUSE_SECRET to the key that it was ` +
      `set up with, or restore ${masterKey}.`,
  );
}
