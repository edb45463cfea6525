import { Card, Section } from "@/components/ui/section";
import type { AccountView } from "@/lib/catalog/accounts/manage";
import type { AccountActions } from "./account-buttons";
import { AccountRow } from "./account-row";

export function OwnAccounts({ accounts, actions }: { accounts: AccountView[]; actions: AccountActions }) {
  if (accounts.length === 0) return null;
  return (
    <div id="sources" className="scroll-mt-6">
      <Section
        title="Your accounts at sources"
        description="Your personal agent, and every agent that you own, acts there as you."
      >
        <Card className="flex flex-col gap-4">
          {accounts.map((account) => (
            <AccountRow
              key={account.sourceId}
              title={account.sourceName}
              account={account}
              actions={actions}
            />
          ))}
        </Card>
      </Section>
    </div>
  );
}
