import { existsSync } from "node:fs";
import { fingerprintOf, publicKeyOf } from "@/lib/audit/checkpoint";
import { rotateKey } from "@/lib/audit/rotate-key";
import { setupFailed } from "@/lib/core/errors";
import { withClient } from "@/lib/db/client";
import { layoutOf } from "@/lib/db/embedded/layout";
import { settleMasterKey } from "@/lib/db/embedded/next-master-key";
import { createSecretFile, readSecretFile } from "@/lib/db/embedded/secret-file";
import { opensDatabase, requireSealedRoots } from "@/lib/db/installation";
import { signingCounter } from "./audit";
import { MAKE_A_SECRET } from "./environment";
import { printLines } from "./output";
import { type Invocation, refuseIfAbsent, tryOpenStorage, upgrade } from "./storage";
import { contextOn } from "./visit";

export async function runRotateKey(dataDir: string, invocation: Invocation): Promise<void> {
  const { environment, lifetime } = invocation;
  refuseIfAbsent(dataDir, environment);
  const storage = await tryOpenStorage(dataDir, invocation, { asItIs: true });
  if (!storage) throw setupFailed(`Gatehouse is running on ${dataDir}. Stop it first.`);
  const { databaseUrl, secret } = storage;
  await withClient(databaseUrl, requireSealedRoots);

  const given = environment.newSecret;
  if (given && (await opensDatabase(databaseUrl, given)))
    return printLines(["GATEHOUSE_NEW_SECRET is already the master key. Nothing was changed."]);
  await upgrade(storage);

  const { masterKey, nextMasterKey } = layoutOf(dataDir);
  const isInFile =
    !environment.external && existsSync(masterKey) && (await readSecretFile(masterKey)) === secret;
  const context = await contextOn(storage, dataDir, invocation);
  const next = isInFile ? await createSecretFile(nextMasterKey, given) : given;
  if (!next) throw setupFailed(`Put the new master key in GATEHOUSE_NEW_SECRET. ${MAKE_A_SECRET}`);

  const keys = await rotateKey(context, next, signingCounter(lifetime.interruption));
  const formerFile = isInFile && (await settleMasterKey(dataDir, databaseUrl));
  await printLines([
    formerFile
      ? `Rotated. The new master key is in ${masterKey}: keep a copy somewhere else.`
      : "Rotated. Start every replica with the new key in GATEHOUSE_SECRET.",
    `Earlier backups open only with the old key${formerFile ? `, which is now in ${formerFile}` : ""}. Make a new backup.`,
    `Checkpoints are now signed by ${fingerprintOf(publicKeyOf(keys.checkpointSigning))}.`,
  ]);
}
