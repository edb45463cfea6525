import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import type { UserView } from "@/lib/auth/users";

export function DisableButton({ user, setDisabled }: { user: UserView; setDisabled: Action }) {
  if (user.status === "disabled") {
    return (
      <ActionButton action={setDisabled} values={{ id: user.id, disabled: false }} success="User enabled">
        Enable
      </ActionButton>
    );
  }
  return (
    <ConfirmDialog
      trigger={<Button>Disable</Button>}
      title={`Disable ${user.name}?`}
      description="Their sessions, API tokens and connected clients end at once, and they cannot sign in until enabled. Agents with a token keep working."
      submit="Disable"
      action={setDisabled}
      values={{ id: user.id, disabled: true }}
      success="User disabled"
    />
  );
}
