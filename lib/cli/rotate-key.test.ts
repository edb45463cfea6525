import { expect, onTestFinished, test, vi } from "vitest";
import { Keys } from "@/lib/crypto/keys";
import { withClient } from "@/lib/db/client";
import { opensDatabase } from "@/lib/db/installation";
import { createDatabase } from "@/test/database";
import { takeEnvironment } from "./environment";
import { Lifetime } from "./lifetime";
import { runRotateKey } from "./rotate-key";

const [OLD, NEW, OTHER] = ["old", "new", "other"].map((name) => name.repeat(12));

test("rotate-key can be run again by someone who does not know whether it went through", async () => {
  const url = await createDatabase();
  const output = vi.spyOn(process.stdout, "write").mockImplementation((_text, done) => done?.() ?? true);
  onTestFinished(() => output.mockRestore());
  async function rotate(from: string, to?: string) {
    const stops = [];
    const lifetime = Object.assign(new Lifetime(), { defer: (stop) => stops.push(stop) });
    const environment = takeEnvironment({
      DATABASE_URL: url,
      GATEHOUSE_SECRET: from,
      GATEHOUSE_NEW_SECRET: to,
    });
    await runRotateKey("unused", { environment, lifetime }).finally(() =>
      Promise.all(stops.map((stop) => stop())),
    );
    return output.mock.lastCall[0];
  }

  await expect(rotate(OLD, NEW)).rejects.toThrow("holds no installation");
  await withClient(url, (client) =>
    client.query("INSERT INTO installation (sealed_root_key) VALUES ($1)", [Keys.createSealedRoot(OLD)]),
  );

  await expect(rotate(OLD)).rejects.toThrow("GATEHOUSE_NEW_SECRET");
  expect(await rotate(OLD, NEW)).toContain("Rotated.");
  expect(await rotate(OLD, NEW)).toContain("already the master key");
  await expect(rotate(OLD, OTHER)).rejects.toThrow("last rotated to");
  expect([await opensDatabase(url, OLD), await opensDatabase(url, NEW)]).toEqual([false, true]);
});
