"use client";

import type { Action } from "@/components/ui/action-result";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import type { Named } from "@/lib/agents/agent-views";
import type { UserView } from "@/lib/auth/users";
import { AccessFields, readUserFields } from "./access-fields";

export function UserForm({ user, teams, update }: { user: UserView; teams: Named[]; update: Action }) {
  const { id, name, role, groups, teamId } = user;
  const toInput = (data: FormData) => ({ ...readUserFields(data), teamId: data.get("teamId") || null });
  return (
    <Form action={update} values={{ id }} toInput={toInput} success="Saved">
      {/* The keys follow what is stored, so that saving cannot undo another admin's change unseen. */}
      <Field key={name} label="Name" name="name">
        <Input defaultValue={name} autoComplete="off" required />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <AccessFields key={[role, ...groups].join()} role={role} groups={groups} />
        <Field
          key={`team ${teamId}`}
          label="Team"
          name="teamId"
          hint="The clients that they connect get its tools."
        >
          <Select defaultValue={teamId ?? ""}>
            <option value="">None</option>
            {teams.map((team) => (
              <option key={team.id} value={team.id}>
                {team.name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <FormActions>
        <SubmitButton>Save</SubmitButton>
      </FormActions>
    </Form>
  );
}
