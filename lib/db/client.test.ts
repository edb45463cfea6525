import { expect, onTestFinished, test } from "vitest";
import { createDatabase } from "@/test/database";
import { openDatabase, openGatePool } from "./client";

test("times are read rightly, whatever zone and style the server or the URL asks for", async () => {
  const url = new URL(await createDatabase());
  url.searchParams.set("options", "-c TimeZone=Asia/Seoul -c DateStyle=German");
  const log = { info() {}, error() {} };
  const [db, pool] = [openDatabase(url.href, log), openGatePool(url.href, log)];
  onTestFinished(() => Promise.all([db.$disconnect(), pool.end()]));

  const createdAt = new Date("2030-02-01T03:04:05.678Z");
  expect(await db.team.create({ data: { id: "t", name: "t", createdAt } })).toMatchObject({ createdAt });
  expect((await pool.query("SELECT created_at FROM teams")).rows).toEqual([{ created_at: createdAt }]);
});
