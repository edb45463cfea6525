"use client";

import type { Action } from "@/components/ui/action-result";
import { Field, Input } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import type { UserView } from "@/lib/auth/users";
import { AccessFields, readUserFields } from "./access-fields";

export function UserForm({ user, update }: { user: UserView; update: Action }) {
  const { id, name, role, groups } = user;
  return (
    <Form action={update} values={{ id }} toInput={readUserFields} success="Saved">
      {/* The keys follow what is stored, so that saving cannot undo another admin's change unseen. */}
      <Field key={name} label="Name" name="name">
        <Input defaultValue={name} autoComplete="off" required />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <AccessFields key={[role, ...groups].join()} role={role} groups={groups} />
      </div>
      <FormActions>
        <SubmitButton>Save</SubmitButton>
      </FormActions>
    </Form>
  );
}
