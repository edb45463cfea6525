import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Finding as FindingRow } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import { maskForPeople } from "@/lib/masking/excerpt";
import type { Finding, Quote } from "@/lib/masking/planted/finding";
import type { CallIdentity } from "@/lib/records/entry";

const KEPT_FOR = 30 * DAY;

const quotesOf = (id: string) => `findings.sealed_quotes ${id}`;

/**
 * Keeps what tightens among a result's findings, unless a person has dismissed the same passages from the same
 * tool. Returns whether there was anything to keep, and so whether the run is now tightened.
 */
export async function saveFinding(
  context: Context,
  db: Transaction,
  identity: CallIdentity,
  findings: Finding[],
): Promise<boolean> {
  const tool = identity.tool ?? "";
  const passages = new Map<string, Finding>();
  for (const finding of findings.filter(({ tightens }) => tightens)) {
    passages.set(
      context.keys.digest("passage", JSON.stringify([tool, finding.quote, finding.kind, finding.rest])),
      finding,
    );
  }
  const dismissed = await db.dismissedPassage.findMany({ where: { digest: { in: [...passages.keys()] } } });
  for (const { digest } of dismissed) passages.delete(digest);
  if (passages.size === 0) return false;

  const { full } = context.snapshots.latest.masking;
  const quotes = [...passages.values()].map(
    ({ kind, quote }): Quote => ({ kind, quote: String(maskForPeople(quote, full)) }),
  );
  const now = context.clock.now();
  const id = newId("fnd", now);
  await db.finding.createMany({
    data: {
      id,
      runId: identity.runId,
      agentId: identity.agentId,
      callId: identity.traceId,
      tool,
      kinds: [...new Set(quotes.map(({ kind }) => kind))],
      sealedQuotes: context.keys.seal(quotesOf(id), JSON.stringify(quotes)),
      passages: [...passages.keys()],
      foundAt: new Date(now),
    },
  });
  await signal(db, "finding");
  return true;
}

/** Their quotes come from results. What was dismissed stays dismissed, since only digests say so. */
export async function eraseOldFindings({ db, clock }: Context): Promise<void> {
  await db.finding.deleteMany({ where: { id: { lt: newId("fnd", clock.now() - KEPT_FOR) } } });
}

/** The findings stay, and go on tightening their runs. */
export async function eraseQuotes(db: Transaction, keys: Keys, callIds: string[]): Promise<void> {
  for (const { id } of await db.finding.findMany({
    where: { callId: { in: callIds } },
    select: { id: true },
  })) {
    await db.finding.updateMany({ where: { id }, data: { sealedQuotes: keys.seal(quotesOf(id), "[]") } });
  }
}

export function openQuotes(
  keys: Keys,
  { id, sealedQuotes }: Pick<FindingRow, "id" | "sealedQuotes">,
): Quote[] {
  return JSON.parse(keys.open(quotesOf(id), sealedQuotes));
}
