"use client";

import { Field, Input } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { PasswordInput } from "@/components/ui/password-input";
import { enter } from "./enter";

export function SignInForm({ returnTo }: { returnTo: string }) {
  return (
    <Form action={(fields) => enter(fields, returnTo)}>
      <Field label="Email" name="email">
        <Input inputMode="email" autoComplete="username" autoCapitalize="none" autoFocus required />
      </Field>
      <Field label="Password" name="password">
        <PasswordInput autoComplete="current-password" />
      </Field>
      <SubmitButton>Sign in</SubmitButton>
    </Form>
  );
}
