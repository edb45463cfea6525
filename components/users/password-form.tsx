import { AccountHint, NewPasswordField } from "@/components/sign-in/new-password-field";
import type { Action } from "@/components/ui/action-result";
import { Field } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { PasswordInput } from "@/components/ui/password-input";

export function PasswordForm({ email, change }: { email: string; change: Action }) {
  return (
    <Form action={change} success="Password changed" resetOnSuccess>
      <AccountHint email={email} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Current password" name="current">
          <PasswordInput autoComplete="current-password" />
        </Field>
        <NewPasswordField label="New password" />
      </div>
      <FormActions>
        <SubmitButton>Change password</SubmitButton>
      </FormActions>
    </Form>
  );
}
