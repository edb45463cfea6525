"use client";

import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { ShownOnce } from "@/components/ui/shown-once";
import type { UserView } from "@/lib/auth/users";

interface ResetDialogProps {
  user: UserView;
  isSelf: boolean;
  reset: Action<string>;
}

export function ResetDialog({ user, isSelf, reset }: ResetDialogProps) {
  const { hasPassword } = user;
  const losesAccess = user.status === "active" && !isSelf;
  const consequence = losesAccess
    ? "Their password, sessions, API tokens and connections end at once."
    : "Any earlier link stops working.";
  return (
    <ConfirmDialog
      trigger={<Button>{hasPassword ? "Reset password" : "New link"}</Button>}
      title={`Password link for ${user.name}`}
      description={`${consequence} You get a one-time link at which to choose a new password.`}
      submit={hasPassword ? "Reset password" : "Create link"}
      danger={losesAccess}
      action={reset}
      values={{ email: user.email }}
      renderResult={(link) => (
        <ShownOnce label="link" secret={link}>
          It works once, within 24 hours.
        </ShownOnce>
      )}
    />
  );
}
