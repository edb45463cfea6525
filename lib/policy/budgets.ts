import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import type { BudgetClaim } from "./evaluate";
import type { Spend } from "./ruling";

/** Spending is counted in slices of its period, so it is forgotten at most one slice late and never early. */
const SLICES = 60;

/** A spend as the database takes it. With no `ceiling` it is never refused. */
export interface Charge {
  key: string;
  expires_at: string;
  amount: string;
  ceiling: string | null;
}

const keyOf = ({ keys }: Context, claim: BudgetClaim) => keys.digest("payload", claim.account);

/** How much of each claim's budget is spent now. */
export async function readSpent(context: Context, claims: BudgetClaim[]): Promise<bigint[]> {
  const { rows } = await context.gatePool.query<{ spent: string }>({
    name: "budgets",
    text: `SELECT (SELECT coalesce(sum(amount), 0) FROM budget_spends WHERE key = asked.key AND expires_at > $2) AS spent
           FROM unnest($1::text[]) WITH ORDINALITY AS asked(key, position) ORDER BY position`,
    values: [claims.map((claim) => keyOf(context, claim)), new Date(context.clock.now())],
  });
  return rows.map(({ spent }) => BigInt(spent));
}

export function toCharges(context: Context, spends: Spend[]): Charge[] {
  return spends.map((spend) => ({
    key: keyOf(context, spend),
    expires_at: new Date(expiryOf(spend, context.clock.now())).toISOString(),
    amount: String(spend.amount),
    ceiling: spend.mustFit ? String(spend.limit) : null,
  }));
}

/** When what is spent `now` stops counting. */
export function expiryOf({ periodMs }: Pick<BudgetClaim, "periodMs">, now: number): number {
  const slice = Math.ceil(periodMs / SLICES);
  return Math.ceil(now / slice) * slice + periodMs;
}

/** Commits all the charges, or none if one no longer fits. Processes take turns at each budget. */
export async function charge({ clock }: Context, db: Transaction, charges: Charge[]): Promise<boolean> {
  if (charges.length === 0) return true;
  const [row] = await db.$queryRaw<{ charged: boolean }[]>`
    SELECT charge_budgets(${JSON.stringify(charges)}::json, ${new Date(clock.now())}::timestamptz) AS charged`;
  return row?.charged === true;
}

/** For a call that certainly never reached its source. */
export async function refund(context: Context, charges: Charge[]): Promise<void> {
  if (charges.length === 0) return;
  const reversed = charges.map((each) => ({ ...each, amount: `-${each.amount}`, ceiling: null }));
  await charge(context, context.db, reversed).catch((error) =>
    context.log.error("Refunding a budget", error),
  );
}

export async function eraseOldSpends({ db, clock }: Context): Promise<void> {
  await db.budgetSpend.deleteMany({ where: { expiresAt: { lte: new Date(clock.now()) } } });
}
