import { pendingChanges } from "./pending-changes";

const sql = await pendingChanges();
if (sql) {
  console.error(
    `prisma/schema is ahead of the migrations. "npm run db:migration NAME" would write:\n\n${sql}`,
  );
  process.exitCode = 1;
} else {
  console.log("The migrations match prisma/schema.");
}
