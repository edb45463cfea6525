import type { Grant } from "@/lib/connectors/oauth/grant";
import { codeSettingsOf } from "@/lib/connectors/oauth/settings";
import type { SourceSettings } from "@/lib/connectors/settings";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { SourceAccount } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import type { Change } from "@/lib/records/change";

/** The ids of one source's working accounts, by their person's id. The source's own is under null. */
export type AccountIds = ReadonlyMap<string | null, string>;

type AccountKey = Pick<SourceAccount, "id" | "sourceId" | "userId">;

/** It names the person and the source, so that a row cannot be pointed at others. */
const boundTo = ({ id, sourceId, userId }: AccountKey) =>
  `grant ${id} of ${userId ?? "everyone"} at ${sourceId}`;

export function sealGrant(keys: Keys, account: AccountKey, grant: Grant): Sealed {
  return keys.seal(boundTo(account), JSON.stringify(grant));
}

/** Undefined if the account has lapsed, or is gone. */
export function openGrant(keys: Keys, account: SourceAccount | null): Grant | undefined {
  return account?.sealedGrant ? parseStored(keys.open(boundTo(account), account.sealedGrant)) : undefined;
}

/** By source. */
export async function loadAccountIds(db: Transaction): Promise<Map<string, AccountIds>> {
  const bySource = new Map<string, Map<string | null, string>>();
  const accounts = await db.sourceAccount.findMany({
    where: { sealedGrant: { not: null } },
    select: { id: true, sourceId: true, userId: true },
  });
  for (const { id, sourceId, userId } of accounts)
    bySource.set(sourceId, (bySource.get(sourceId) ?? new Map()).set(userId, id));
  return bySource;
}

/** All that people agree to when they connect: who receives their tokens, and whom those serve. */
export function termsOf(settings: SourceSettings): string {
  const auth = codeSettingsOf(settings);
  if (!auth || !("url" in settings)) return "";
  const { clientSecret: _secret, clientAuth: _method, ...terms } = auth;
  return canonicalJson([settings.kind, settings.url, terms]);
}

/** For a change of settings that has already been authorised. */
export async function dropAccountsIfTermsChange(
  change: Change,
  source: { id: string; name: string },
  settings: { before: SourceSettings; after: SourceSettings },
): Promise<void> {
  if (termsOf(settings.before) === termsOf(settings.after)) return;
  const { count } = await change.db.sourceAccount.deleteMany({ where: { sourceId: source.id } });
  if (count > 0)
    change.record({
      kind: "source.accounts_dropped",
      data: { sourceId: source.id, name: source.name, count },
    });
}
