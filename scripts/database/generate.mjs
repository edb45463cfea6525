import { ensurePrismaClient } from "../build/prisma-client.mjs";

await ensurePrismaClient();
