"use client";

import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Card, Section } from "@/components/ui/section";
import type { SsoView } from "@/lib/sso/manage";
import { FIRST_MAPPING, type Mapping, SsoMappings } from "./sso-mappings";

/** `save` is left out for someone who may only look, and for settings that the configuration file manages. */
export function SsoForm({ view: { settings, teams }, save }: { view: SsoView; save?: Action }) {
  const [mappings, setMappings] = useState<Mapping[]>(settings?.mappings ?? [FIRST_MAPPING]);

  function toInput(data: FormData) {
    const text = (name: string) => String(data.get(name)).trim() || undefined;
    return {
      issuer: data.get("issuer"),
      clientId: data.get("clientId"),
      clientSecret: text("clientSecret"),
      label: text("label"),
      groupsClaim: text("groupsClaim"),
      scopes: text("scopes")?.split(/[\s,]+/),
      passwords: data.has("passwords"),
      mappings,
    };
  }

  const fields = (
    <fieldset disabled={!save} className="flex min-w-0 flex-col gap-6">
      <Section title="Provider">
        <Card className="grid gap-4 sm:grid-cols-2">
          <Field label="Issuer" name="issuer">
            <Input
              defaultValue={settings?.issuer}
              placeholder="https://login.example.com"
              inputMode="url"
              required
            />
          </Field>
          <Field label="Name on the sign-in button" name="label">
            <Input defaultValue={settings?.label} placeholder="single sign-on" />
          </Field>
          <Field label="Client ID" name="clientId">
            <Input defaultValue={settings?.clientId} autoComplete="off" required />
          </Field>
          <Field
            label="Client secret"
            name="clientSecret"
            hint={settings && "Leave it empty to keep the stored one."}
          >
            <Input type="password" autoComplete="new-password" required={!settings} />
          </Field>
          <Field label="Scopes" name="scopes" hint="Some providers also need the scope groups.">
            <Input defaultValue={settings?.scopes.join(" ")} placeholder="openid email profile" />
          </Field>
          <Field label="Groups claim" name="groupsClaim">
            <Input defaultValue={settings?.groupsClaim} placeholder="groups" />
          </Field>
        </Card>
      </Section>
      <Section
        title="Groups"
        description="At each sign-in, a person gets the highest role, the first team and all the approver groups that match. Someone who matches none is refused. * matches everyone."
      >
        <SsoMappings mappings={mappings} teams={teams} onChange={setMappings} />
      </Section>
      <Checkbox
        name="passwords"
        defaultChecked={settings?.passwords ?? true}
        label="Allow passwords too"
        hint="Without them, the way back in is gatehouse reset-password on the server."
      />
    </fieldset>
  );
  if (!save) return fields;
  return (
    <Form action={save} toInput={toInput} success="Saved">
      {fields}
      <FormActions>
        <SubmitButton>Save</SubmitButton>
      </FormActions>
    </Form>
  );
}
