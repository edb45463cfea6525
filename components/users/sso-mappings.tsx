import { Plus, X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { Card } from "@/components/ui/section";
import { TagInput } from "@/components/ui/tag-input";
import type { SsoSettings } from "@/lib/auth/sso-settings";
import type { Role } from "@/lib/core/actor";
import { RoleOptions } from "./labels";

export type Mapping = SsoSettings["mappings"][number];

export const FIRST_MAPPING: Mapping = { group: "", role: "admin", approverGroups: [] };

interface SsoMappingsProps {
  mappings: Mapping[];
  teams: string[];
  onChange(mappings: Mapping[]): void;
}

export function SsoMappings({ mappings, teams, onChange }: SsoMappingsProps) {
  return (
    <Card className="flex flex-col gap-4">
      {mappings.map((mapping, position) => {
        const edit = (fields: Partial<Mapping>) =>
          onChange(mappings.with(position, { ...mapping, ...fields }));
        const name = `mappings.${position}`;
        // A team that has been removed since is still shown, so that saving cannot drop it unseen.
        const offered = [...new Set([...teams, mapping.team ?? []].flat())];
        return (
          <fieldset
            key={name}
            aria-label={`Mapping ${position + 1}`}
            className="grid min-w-0 grid-cols-2 items-start gap-3 border-b pb-4 sm:grid-cols-[3fr_2fr_2fr_3fr_auto]"
          >
            <Field label="Group at the provider" name={`${name}.group`}>
              <Input
                value={mapping.group}
                onChange={({ target }) => edit({ group: target.value })}
                required
              />
            </Field>
            <Field label="Role" name={`${name}.role`}>
              <Select value={mapping.role} onChange={({ target }) => edit({ role: target.value as Role })}>
                <RoleOptions />
              </Select>
            </Field>
            <Field label="Team" name={`${name}.team`}>
              <Select
                value={mapping.team ?? ""}
                onChange={({ target }) => edit({ team: target.value || undefined })}
              >
                <option value="">None</option>
                {offered.map((team) => (
                  <option key={team}>{team}</option>
                ))}
              </Select>
            </Field>
            <Field label="Approver groups" name={`${name}.approverGroups`}>
              <TagInput
                values={mapping.approverGroups}
                onChange={(approverGroups) => edit({ approverGroups })}
              />
            </Field>
            <Button
              variant="ghost"
              aria-label={`Remove mapping ${position + 1}`}
              className="w-fit sm:mt-6.5"
              onClick={() => onChange(mappings.toSpliced(position, 1))}
            >
              <X aria-hidden />
              <span className="sm:hidden">Remove</span>
            </Button>
          </fieldset>
        );
      })}
      <Button
        size="sm"
        className="w-fit"
        onClick={() => onChange([...mappings, { ...FIRST_MAPPING, role: "member" }])}
      >
        <Plus aria-hidden />
        Map a group
      </Button>
    </Card>
  );
}
