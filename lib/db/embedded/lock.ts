import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/core/clock";
import { layoutOf } from "./layout";
import { isListening, openSocketFolder } from "./sockets";

const ATTEMPTS = 12;
const CLAIM_SUFFIX = ".claim";
/** No contender keeps a claim for this long, and few commands do. */
const SETTLED_AFTER = 5 * SECOND;

export interface Lock {
  release(): Promise<void>;
}

export interface LockOptions {
  /** For whoever can share a running server's database, and so gains nothing by waiting for it to stop. */
  isVisitor?: boolean;
}

/**
 * Makes this process the only user of a data directory, or returns nothing if another one is.
 *
 * A claim is a listening socket, so the kernel withdraws it however its process ends. Each contender
 * publishes its claim before it looks for others, so two can never both win. When they see each other,
 * both step back for a random time.
 */
export async function lockDataDirectory(
  dataDir: string,
  { isVisitor }: LockOptions = {},
): Promise<Lock | undefined> {
  await mkdir(layoutOf(dataDir).lock, { recursive: true, mode: 0o700 });
  const folder = openSocketFolder(layoutOf(dataDir).lock);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const claim = await publishClaim(folder.path);
    const rival = await findRival(folder.path, claim.path);
    if (!rival) {
      return { release: () => claim.withdraw().finally(folder.close) };
    }
    await claim.withdraw();
    if (isVisitor && (await isSettled(rival))) break;
    await sleep(randomInt(10, 120));
  }
  folder.close();
  return undefined;
}

async function publishClaim(folder: string) {
  const draft = join(folder, randomBytes(6).toString("hex"));
  const path = draft + CLAIM_SUFFIX;
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(draft), "listening");
  // Named as a claim only now: a socket that does not listen yet would be swept away as stale.
  await rename(draft, path);
  return {
    path,
    async withdraw() {
      await rm(path, { force: true });
      server.close();
    },
  };
}

async function findRival(folder: string, ownClaim: string): Promise<string | undefined> {
  for (const name of await readdir(folder)) {
    const claim = join(folder, name);
    if (claim === ownClaim || !name.endsWith(CLAIM_SUFFIX)) continue;
    if (await isListening(claim)) return claim;
    await rm(claim, { force: true });
  }
  return undefined;
}

async function isSettled(claim: string): Promise<boolean> {
  const made = await stat(claim).catch(() => undefined);
  return made !== undefined && Date.now() - made.mtimeMs > SETTLED_AFTER;
}
