"use client";

import { Plus } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { ShownOnce } from "@/components/ui/shown-once";
import { AccessFields, readUserFields } from "./access-fields";

export function InviteDialog({ invite }: { invite: Action<{ link: string }> }) {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden />
          Invite user
        </Button>
      }
      title="Invite a user"
      description="You get a one-time link to pass on, at which they choose a password."
      submit="Create link"
      action={invite}
      toInput={readUserFields}
      renderResult={({ link }) => (
        <ShownOnce label="link" secret={link}>
          Send it to them yourself. It works once, within 7 days.
        </ShownOnce>
      )}
    >
      <Field label="Name" name="name">
        <Input autoComplete="off" required />
      </Field>
      <Field label="Email" name="email">
        <Input inputMode="email" autoComplete="off" autoCapitalize="none" required />
      </Field>
      <AccessFields />
    </FormDialog>
  );
}
