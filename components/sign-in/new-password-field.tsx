import { Field } from "@/components/ui/field";
import { PasswordInput } from "@/components/ui/password-input";
import { SHORTEST_PASSWORD } from "@/lib/auth/password-rules";

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      name="password"
      hint={`At least ${SHORTEST_PASSWORD} characters. A few words work well.`}
    >
      <PasswordInput autoComplete="new-password" />
    </Field>
  );
}

/** Tells a password manager whose password this is. */
export function AccountHint({ email }: { email: string }) {
  return <input hidden readOnly autoComplete="username" value={email} />;
}
