import { randomBytes } from "node:crypto";
import { open, readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";

export async function readSecretFile(path: string): Promise<string> {
  return (await readFile(path, "utf8")).trim();
}

/** Stores a secret, or a new random one, where only this user can read it. A crash leaves all of it or none. */
export async function createSecretFile(
  path: string,
  secret = randomBytes(32).toString("base64url"),
): Promise<string> {
  const draft = await open(`${path}.new`, "w", 0o600);
  await draft.writeFile(`${secret}\n`);
  await draft.sync();
  await draft.close();
  await renameDurably(`${path}.new`, path);
  return secret;
}

export async function renameDurably(from: string, to: string): Promise<void> {
  await rename(from, to);
  const folder = await open(dirname(to), "r");
  await folder.sync();
  await folder.close();
}
