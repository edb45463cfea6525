"use client";

import { Doorstep } from "@/components/shell/doorstep";
import type { Action } from "@/components/ui/action-result";
import { Field, Input } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { setPasswordAndEnter } from "./enter";
import { type DescribeLink, LinkCheck } from "./link-check";
import { NewPasswordField } from "./new-password-field";

interface SetupFormProps {
  describeLink: DescribeLink;
  createFirstAdmin: Action;
}

export function SetupForm({ describeLink, createFirstAdmin }: SetupFormProps) {
  return (
    <LinkCheck
      describeLink={describeLink}
      advice="Until it has an admin, Gatehouse prints a new one at each start."
    >
      {({ token }) => (
        <Doorstep
          title="Welcome to Gatehouse"
          description="Create the first admin. You can invite others later."
        >
          <Form action={(input) => setPasswordAndEnter(createFirstAdmin, input)} values={{ token }}>
            <Field label="Name" name="name">
              <Input autoComplete="name" autoFocus required />
            </Field>
            <Field label="Email" name="email">
              <Input inputMode="email" autoComplete="username" autoCapitalize="none" required />
            </Field>
            <NewPasswordField label="Password" />
            <SubmitButton>Create admin</SubmitButton>
          </Form>
        </Doorstep>
      )}
    </LinkCheck>
  );
}
