import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import type { Transaction } from "@/lib/db/client";

export const THROTTLE_WINDOW = 15 * MINUTE;
export const mostFailures = { account: 10, address: 50 };

type Subject = keyof typeof mostFailures;

/**
 * Runs one check of a password, unless the address or the account has failed too often. The attempt is counted
 * before it runs and handed back if it passes, so parallel attempts cannot overrun the limit.
 */
export async function throttled<Passed>(
  context: Context,
  attempt: { email: string; address?: string },
  check: () => Promise<Passed | undefined>,
): Promise<Passed | undefined> {
  const { email, address } = attempt;
  if (address !== undefined) await count(context, "address", address);
  await count(context, "account", email);

  const passed = await check();
  if (passed === undefined) return undefined;

  await forgetFailures(context, context.db, email);
  if (address !== undefined) {
    await context.db.signInThrottle.updateMany({
      where: { key: keyOf(context, "address", address), attempts: { gt: 0 } },
      data: { attempts: { decrement: 1 } },
    });
  }
  return passed;
}

export async function forgetFailures(context: Context, db: Transaction, email: string): Promise<void> {
  await db.signInThrottle.deleteMany({ where: { key: keyOf(context, "account", email) } });
}

async function count(context: Context, subject: Subject, value: string): Promise<void> {
  const now = context.clock.now();
  const key = keyOf(context, subject, value);
  await context.db.$executeRaw`
    DELETE FROM sign_in_throttles WHERE key IN (
      SELECT key FROM sign_in_throttles WHERE resets_at <= ${new Date(now)} FOR UPDATE SKIP LOCKED)`;

  const counted = await context.db.$executeRaw`
    INSERT INTO sign_in_throttles AS throttle (key, attempts, resets_at)
    VALUES (${key}, 1, ${new Date(now + THROTTLE_WINDOW)})
    ON CONFLICT (key) DO UPDATE SET attempts = throttle.attempts + 1
    WHERE throttle.attempts < ${mostFailures[subject]}`;
  if (counted > 0) return;

  const throttle = await context.db.signInThrottle.findUnique({ where: { key } });
  const minutes = Math.max(1, Math.ceil(((throttle?.resetsAt.getTime() ?? now) - now) / MINUTE));
  throw new GatehouseError(
    "TOO_MANY_ATTEMPTS",
    `Too many failed attempts. Try again in ${minutes === 1 ? "a minute" : `${minutes} minutes`}.`,
  );
}

function keyOf(context: Context, subject: Subject, value: string): string {
  return context.keys.digest("throttle", `${subject}:${value}`);
}
