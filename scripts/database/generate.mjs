import { run } from "../run.mjs";

// Generating needs no native engine, but Prisma downloads one unless it is given some file in its place.
run("prisma", ["generate", "--no-hints"], {
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  CHECKPOINT_DISABLE: "1",
});
