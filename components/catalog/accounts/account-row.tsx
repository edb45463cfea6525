import type { ReactNode } from "react";
import { StatusBadge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import type { AccountView } from "@/lib/catalog/accounts/manage";
import { type AccountActions, AccountButtons } from "./account-buttons";

const STATUSES = {
  none: { tone: "neutral", label: "Not connected" },
  connected: { tone: "success", label: "Connected" },
  lapsed: { tone: "warning", label: "Needs reconnecting" },
} as const;

interface AccountRowProps {
  title: string;
  account: AccountView & { connectedBy?: string };
  /** Left out for someone who may only look. */
  actions?: AccountActions;
  children?: ReactNode;
}

export function AccountRow({ title, account, actions, children }: AccountRowProps) {
  const { status, connectedAt, connectedBy } = account;
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <div className="wrap-anywhere flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <p className="flex flex-wrap items-center gap-2">
          <span className="font-medium">{title}</span>
          <StatusBadge tone={STATUSES[status].tone}>{STATUSES[status].label}</StatusBadge>
          {status === "connected" && connectedAt && (
            <span className="text-muted text-xs">
              <RelativeTime at={connectedAt} />
              {connectedBy && `, by ${connectedBy}`}
            </span>
          )}
        </p>
        {children}
      </div>
      {actions && <AccountButtons account={account} actions={actions} />}
    </div>
  );
}
