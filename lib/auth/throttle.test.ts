import { expect, it, vi } from "vitest";
import { startGate } from "@/test/gate";
import { outcomesOf } from "@/test/people";
import { mostFailures, THROTTLE_WINDOW, throttled } from "./throttle";

const attempt = { email: "someone@example.com", address: "192.0.2.1" };
const fail = async () => undefined;
const pass = async () => true;

const times = (count: number, run: (index: number) => Promise<unknown>) =>
  outcomesOf(Array.from({ length: count }, (_, index) => run(index)));

it("checks no more passwords for an account than the limit, across addresses and processes at once", async () => {
  const first = await startGate();
  const contexts = [first.context, (await startGate({ databaseUrl: first.databaseUrl })).context];
  const check = vi.fn(fail);

  const outcomes = await times(40, (n) =>
    throttled(contexts[n % 2], { ...attempt, address: `192.0.2.${n}` }, check),
  );

  expect(check).toHaveBeenCalledTimes(mostFailures.account);
  expect(new Set(outcomes)).toEqual(new Set(["passed", "TOO_MANY_ATTEMPTS"]));
});

it("checks no more passwords from an address than the limit, across accounts", async () => {
  const { context } = await startGate();
  const check = vi.fn(fail);

  await times(70, (n) => throttled(context, { ...attempt, email: `${n}@example.com` }, check));

  expect(check).toHaveBeenCalledTimes(mostFailures.address);
  expect(await throttled(context, { ...attempt, address: "192.0.2.2" }, pass)).toBe(true);
});

it("refuses the right password too, until the window has passed", async () => {
  const { context, clock } = await startGate();
  await times(mostFailures.account, () => throttled(context, attempt, fail));

  await expect(throttled(context, attempt, pass)).rejects.toThrow(/Try again in 1[45] minutes/);
  clock.advance(THROTTLE_WINDOW);
  expect(await throttled(context, attempt, pass)).toBe(true);
});

it("clears an account's failures on success, but not those of the address", async () => {
  const { context } = await startGate();
  await times(3, () => throttled(context, attempt, fail));
  await throttled(context, attempt, pass);

  const rows = await context.db.signInThrottle.findMany();
  expect(rows).toMatchObject([{ attempts: 3 }]);
  expect(JSON.stringify(rows)).not.toContain(attempt.address);
});
