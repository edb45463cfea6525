"use client";

import { Plus } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { ShownOnce } from "@/components/ui/shown-once";
import { type Scope, scopes } from "@/lib/auth/scopes";

const LIFETIMES = [7, 30, 90, 365];

export function ApiTokenDialog({ offered, create }: { offered: Scope[]; create: Action<{ token: string }> }) {
  return (
    <FormDialog
      trigger={
        <Button size="sm">
          <Plus aria-hidden />
          New token
        </Button>
      }
      title="Create an API token"
      description="It acts as you, within its scopes, and never does more than you may."
      submit="Create token"
      wide
      action={create}
      toInput={(data) => ({
        name: data.get("name"),
        days: Number(data.get("days")),
        scopes: data.getAll("scopes"),
      })}
      renderResult={({ token }) => (
        <ShownOnce label="token" secret={token}>
          Send it to the admin API as a bearer token.
        </ShownOnce>
      )}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" name="name">
          <Input placeholder="Nightly report" autoComplete="off" required />
        </Field>
        <Field label="Expires after" name="days">
          <Select defaultValue={30}>
            {LIFETIMES.map((days) => (
              <option key={days} value={days}>
                {days} days
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <fieldset className="grid gap-2 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">Scopes</legend>
        {offered.map((scope) => (
          <Checkbox key={scope} name="scopes" value={scope} label={scope} hint={scopes[scope].meaning} />
        ))}
      </fieldset>
    </FormDialog>
  );
}
