import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { type Attempt, everyone, type Principal, type Row } from "./access/row";
import { send } from "./access/send";
import { restingState, storedState } from "./access/stored-state";
import { discoverTargets } from "./access/surface";
import { startWorld, type World } from "./access/world";

// Each area keeps its rows in access/AREA.rows.ts, as the export `rows`.
const files = readdirSync(join(import.meta.dirname, "access")).filter((file) => file.endsWith(".rows.ts"));
const rows: Row[] = [];
for (const file of files) rows.push(...(await import(`./access/${file}`)).rows);

test("every page, route and server action has a row, and no two actions share a name", () => {
  expect([...new Set(rows.map((row) => row.target))].sort()).toEqual(discoverTargets());
});

test.describe("access", () => {
  let world: World;
  test.beforeAll(async () => {
    world = await startWorld();
  });
  test.afterAll(() => world?.stop());

  for (const { target, allowed, prepare = () => ({}), note } of rows) {
    test(note ? `${target}: ${note}` : target, async () => {
      const attempt = await prepare(world, allowed[0]);

      const before = await restingState(world.product);
      for (const who of everyone) {
        if (!allowed.includes(who)) await expectRefused(who, target, attempt);
      }
      expect(await storedState(world.product), "what is stored after the refusals").toEqual(before);

      for (const who of allowed) {
        await expectAllowed(who, target, who === allowed[0] ? attempt : await prepare(world, who));
      }
    });
  }

  async function expectRefused(who: Principal, target: string, attempt: Attempt) {
    const { outcome, text } = await send(world, who, target, attempt);
    expect(outcome, `as ${who}`).toBe("refused");
    if (attempt.shows) expect(text, `as ${who}`).not.toContain(attempt.shows);
  }

  async function expectAllowed(who: Principal, target: string, attempt: Attempt) {
    const { outcome, text } = await send(world, who, target, attempt);
    expect(outcome, `as ${who}`).toBe("allowed");
    if (attempt.shows) expect(text, `as ${who}`).toContain(attempt.shows);
  }
});
