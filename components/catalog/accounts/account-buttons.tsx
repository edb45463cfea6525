"use client";

import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { useAction } from "@/components/ui/use-action";
import type { AccountView } from "@/lib/catalog/accounts/manage";

export interface AccountActions {
  /** Returns the address at which to sign in. */
  connect: Action<string>;
  disconnect: Action;
}

export function AccountButtons({ account, actions }: { account: AccountView; actions: AccountActions }) {
  const { sourceId, sourceName, personal, status } = account;
  const { run, pending } = useAction(actions.connect, { onSuccess: (url) => window.location.assign(url) });
  return (
    <div className="flex shrink-0 gap-2">
      <Button
        size="sm"
        variant={status === "connected" ? undefined : "primary"}
        pending={pending}
        onClick={() => run({ sourceId, personal })}
      >
        {status === "none" ? "Connect" : "Reconnect"}
      </Button>
      {status !== "none" && (
        <ConfirmDialog
          trigger={<Button size="sm">Disconnect</Button>}
          title={`Disconnect ${sourceName}?`}
          description="Gatehouse erases its tokens, and calls that need this account are refused."
          submit="Disconnect"
          action={actions.disconnect}
          values={{ sourceId, personal }}
          success="Account disconnected"
        />
      )}
    </div>
  );
}
