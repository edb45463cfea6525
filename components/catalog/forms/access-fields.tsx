import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";
import { AUTH_TYPES, storedAuthType, type TypedAccess } from "./access";
import { ChoiceSetting, MoreSettings, TextSetting } from "./controls";
import { Pairs } from "./pairs";
import { type FieldsProps, KEPT_PLACEHOLDER } from "./source-form";

const AUTH_OPTIONS = Object.fromEntries(Object.entries(AUTH_TYPES).map(([type, { label }]) => [type, label]));

interface AccessFieldsProps extends Pick<FieldsProps, "initial" | "stored"> {
  access: TypedAccess;
  hint?: string;
  onChange(access: TypedAccess): void;
  /** The kind's own rare settings. */
  children?: ReactNode;
}

export function AccessFields({ access, initial, stored, hint, onChange, children }: AccessFieldsProps) {
  const edit = (change: Partial<TypedAccess>) => onChange({ ...access, ...change });
  const isStored = access.type === storedAuthType(initial);

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceSetting
          label="Authentication"
          hint={hint}
          options={AUTH_OPTIONS}
          value={access.type}
          onChange={(type) => edit({ type })}
        />
        {AUTH_TYPES[access.type]?.fields.map(({ key, label, hidden, secret, optional, options }) => {
          const isKept = hidden && isStored;
          const control = {
            label,
            setting: `auth.${key}`,
            value: access.auth[key] ?? "",
            onChange: (value: string) => edit({ auth: { ...access.auth, [key]: value } }),
          };
          return options ? (
            <ChoiceSetting key={key} {...control} options={options} />
          ) : (
            <TextSetting
              key={key}
              {...control}
              {...(secret && {
                type: "password",
                autoComplete: "new-password",
                hint: "Stored encrypted, and never shown again.",
              })}
              required={!optional && !isKept}
              placeholder={isKept ? KEPT_PLACEHOLDER : undefined}
            />
          );
        })}
      </div>
      <Pairs
        legend="Headers"
        noun="header"
        hint="Sent with every request. Stored encrypted, and never shown again."
        pairs={access.headers}
        storedNames={stored?.headerNames}
        onChange={(headers) => edit({ headers })}
      />
      <MoreSettings>
        {children}
        <Checkbox
          label="Allow slashes in path arguments"
          hint="They are sent as %2F. Only for an API that does not decode them before it routes."
          checked={access.allowSlashes}
          onChange={(event) => edit({ allowSlashes: event.target.checked })}
        />
      </MoreSettings>
    </>
  );
}
