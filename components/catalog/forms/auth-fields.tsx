import { type AuthField, type AuthTypes, storedAuthType, type TypedAuth } from "./access";
import { ChoiceSetting, MoreSettings, TextSetting } from "./controls";
import { type FieldsProps, KEPT_PLACEHOLDER } from "./source-form";

interface AuthFieldsProps extends Pick<FieldsProps, "initial"> {
  types: AuthTypes;
  typed: TypedAuth;
  hint?: string;
  onChange(change: Partial<TypedAuth>): void;
}

export function AuthFields({ types, typed, initial, hint, onChange }: AuthFieldsProps) {
  const isStored = typed.type === storedAuthType(initial);
  const fields = types[typed.type]?.fields ?? [];
  const rare = fields.filter((field) => field.rare);

  function controlOf({ key, label, hint, hidden, secret, optional, options }: AuthField) {
    const isKept = hidden && isStored;
    const control = {
      label,
      hint,
      setting: `auth.${key}`,
      value: typed.auth[key] ?? Object.keys(options ?? {})[0] ?? "",
      onChange: (value: string) => onChange({ auth: { ...typed.auth, [key]: value } }),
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
  }

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceSetting
          label="Authentication"
          hint={hint}
          options={Object.fromEntries(Object.entries(types).map(([type, { label }]) => [type, label]))}
          value={typed.type}
          onChange={(type) => onChange({ type })}
        />
        {fields.filter((field) => !field.rare).map(controlOf)}
      </div>
      {rare.length > 0 && (
        <MoreSettings>
          <div className="grid gap-4 sm:grid-cols-2">{rare.map(controlOf)}</div>
        </MoreSettings>
      )}
    </>
  );
}
