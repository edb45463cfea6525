"use client";

import { Doorstep } from "@/components/shell/doorstep";
import type { Action } from "@/components/ui/action-result";
import { Form, SubmitButton } from "@/components/ui/form";
import { setPasswordAndEnter } from "./enter";
import { type DescribeLink, LinkCheck } from "./link-check";
import { AccountHint, NewPasswordField } from "./new-password-field";

interface SetPasswordFormProps {
  describeLink: DescribeLink;
  setPassword: Action;
}

export function SetPasswordForm({ describeLink, setPassword }: SetPasswordFormProps) {
  return (
    <LinkCheck describeLink={describeLink} advice="Ask an admin for a new one.">
      {({ token, email }) => (
        <Doorstep title="Choose a password" description={email && `You will sign in as ${email}.`}>
          <Form action={(input) => setPasswordAndEnter(setPassword, input, email ?? "")} values={{ token }}>
            <AccountHint email={email ?? ""} />
            <NewPasswordField label="New password" />
            <SubmitButton>Set password and sign in</SubmitButton>
          </Form>
        </Doorstep>
      )}
    </LinkCheck>
  );
}
