import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { layoutOf } from "./layout";
import { isListening, openSocketFolder } from "./sockets";

const ATTEMPTS = 12;
const CLAIM_SUFFIX = ".claim";

export interface Lock {
  release(): Promise<void>;
}

/**
 * Makes this process the only user of a data directory, or returns nothing if another one is.
 *
 * A claim is a listening socket, so the kernel withdraws it however its process ends. Each contender
 * publishes its claim before it looks for others, so two can never both win. When they see each other,
 * both step back for a random time.
 */
export async function lockDataDirectory(dataDir: string): Promise<Lock | undefined> {
  await mkdir(layoutOf(dataDir).lock, { recursive: true, mode: 0o700 });
  const folder = openSocketFolder(layoutOf(dataDir).lock);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const claim = await publishClaim(folder.path);
    if (!(await hasRival(folder.path, claim.path))) {
      return { release: () => claim.withdraw().finally(folder.close) };
    }
    await claim.withdraw();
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

async function hasRival(folder: string, ownClaim: string): Promise<boolean> {
  for (const name of await readdir(folder)) {
    const claim = join(folder, name);
    if (claim === ownClaim || !name.endsWith(CLAIM_SUFFIX)) continue;
    if (await isListening(claim)) return true;
    await rm(claim, { force: true });
  }
  return false;
}
