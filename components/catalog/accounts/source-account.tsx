import { Card } from "@/components/ui/section";
import type { SourceAccountView } from "@/lib/catalog/accounts/manage";
import { countOf } from "../labels";
import type { AccountActions } from "./account-buttons";
import { AccountRow } from "./account-row";

export function SourceAccount({
  account,
  actions,
}: {
  account: SourceAccountView;
  actions?: AccountActions;
}) {
  const { isPerUser, redirectUri } = account;
  return (
    <Card>
      <AccountRow
        title={isPerUser ? "Account for listing tools" : "Shared account"}
        account={account}
        actions={actions}
      >
        <p className="text-muted">{purposeOf(account)}</p>
        {redirectUri && (
          <p className="text-muted">
            Redirect URI to register: <code className="font-mono text-ink text-xs">{redirectUri}</code>
          </p>
        )}
      </AccountRow>
    </Card>
  );
}

function purposeOf({ isPerUser, isNeeded, people }: SourceAccountView): string {
  if (!isPerUser) return "Every agent that is granted these tools acts as this account.";
  const use = isNeeded
    ? "The source stays down without it, though no call acts as it."
    : "Needed only if the API's document is private.";
  return `${use} People connect their own under Your account: ${countOf(people, "account")} so far.`;
}
