import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";
import { AUTH_TYPES, type TypedAccess } from "./access";
import { AuthFields } from "./auth-fields";
import { MoreSettings } from "./controls";
import { Pairs } from "./pairs";
import type { FieldsProps } from "./source-form";

interface AccessFieldsProps extends Pick<FieldsProps, "initial" | "stored"> {
  access: TypedAccess;
  hint?: string;
  onChange(access: TypedAccess): void;
  /** The kind's own rare settings. */
  children?: ReactNode;
}

export function AccessFields({ access, initial, stored, hint, onChange, children }: AccessFieldsProps) {
  const edit = (change: Partial<TypedAccess>) => onChange({ ...access, ...change });

  return (
    <>
      <AuthFields types={AUTH_TYPES} typed={access} initial={initial} hint={hint} onChange={edit} />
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
