import { readdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { migrationsFolder } from "@/lib/db/migrate";
import { pendingChanges } from "./pending-changes";

const name = process.argv[2];
if (!name || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
  console.error("Usage: npm run db:migration NAME, with a name such as add-budgets");
  process.exit(2);
}

const sql = await pendingChanges();
if (sql) {
  const numbers = (await readdir(migrationsFolder())).map((file) => Number.parseInt(file, 10) || 0);
  const number = String(Math.max(0, ...numbers) + 1).padStart(4, "0");
  const path = join(migrationsFolder(), `${number}_${name}.sql`);
  await writeFile(path, sql);
  console.log(`Wrote ${relative(process.cwd(), path)}`);
} else {
  console.log("The migrations already match prisma/schema. Nothing was written.");
}
