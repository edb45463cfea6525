import { root, run, step } from "../run.mjs";
import { Stamp } from "./stamp.mjs";

export async function ensurePrismaClient() {
  const stamp = new Stamp(root, {
    inputs: ["prisma/schema", "package-lock.json"],
    outputs: ["lib/db/generated/client.ts"],
    file: "lib/db/generated/.stamp",
  });
  if (stamp.fresh) return;

  step("Generating the database client");
  // Generating needs no native engine, but Prisma downloads one unless it is given some file in its place.
  const offline = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
  await stamp.renew(() => run("prisma", ["generate", "--no-hints"], offline));
}
