import { useState } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import type { Role } from "@/lib/core/actor";
import { RoleOptions, roleLabels } from "./labels";

export function AccessFields({ role = "member", groups = [] }: { role?: Role; groups?: string[] }) {
  const [chosen, choose] = useState(role);
  return (
    <>
      <Field label="Role" name="role" hint={roleLabels[chosen].meaning}>
        <Select value={chosen} onChange={(event) => choose(event.target.value as Role)}>
          <RoleOptions />
        </Select>
      </Field>
      <Field label="Groups" name="groups" hint="Optional. Separate them with commas.">
        <Input defaultValue={groups.join(", ")} placeholder="finance, on-call" autoCapitalize="none" />
      </Field>
    </>
  );
}

export function readUserFields(data: FormData): object {
  const groups = String(data.get("groups")).split(",");
  return { ...Object.fromEntries(data), groups: groups.filter((group) => group.trim()) };
}
