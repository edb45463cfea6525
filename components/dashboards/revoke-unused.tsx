import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import type { Revocation } from "@/lib/insights/dashboards/growth/revoke";
import { ranges } from "@/lib/insights/dashboards/ranges";
import type { Scope } from "@/lib/insights/dashboards/scope";
import { addressOf } from "@/lib/insights/dashboards/sheet";

interface RevokeUnusedProps {
  revocation: Revocation;
  scope: Scope;
  action: Action<Revocation>;
}

export function RevokeUnused({ revocation, scope: { filters, range }, action }: RevokeUnusedProps) {
  const { revoked, wildcards, keptByTeam, keptByFile } = revocation;
  if (revoked === 0) return null;
  const tools = countOf(revoked, "unused tool");
  return (
    <ConfirmDialog
      title={`Revoke ${tools}?`}
      description={`Each was granted at least 7 days ago, and its agent has not called it in the ${ranges[range].label.toLowerCase()}. The next call to one is denied.`}
      trigger={<Button>Revoke {tools}</Button>}
      submit="Revoke"
      action={action}
      values={{ ...filters, expected: revoked }}
      success="Unused tools revoked"
    >
      <ul className="flex list-disc flex-col gap-1.5 pl-4">
        {wildcards > 0 && (
          <li>
            {countOf(wildcards, "wildcard")} will be replaced by the names of the tools that stay, so tools
            that appear later are no longer granted.
          </li>
        )}
        {keptByTeam > 0 && (
          <li>Left alone: {keptByTeam} that a team grants. Change those on the team’s page.</li>
        )}
        {keptByFile > 0 && (
          <li>Left alone: {keptByFile} that the configuration file grants. Change those there.</li>
        )}
        <li>
          <Link href={addressOf("/growth/grants", { ...filters, state: "unused" })} className="link">
            See every unused tool
          </Link>
        </li>
      </ul>
    </ConfirmDialog>
  );
}
