"use client";

import type { ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";

const OFFERED = [10, 25, 50, 100, 250];
const USUAL = 50;

export type SetDrills = ComponentProps<typeof FormDialog<void>>["action"];

export function DrillSettings({ oneIn, save }: { oneIn: number | null; save: SetDrills }) {
  const choices = [...new Set([...OFFERED, oneIn ?? USUAL])].sort((a, b) => a - b);
  return (
    <FormDialog
      title="Drills"
      description="While drills are on, the inbox tells approvers so. A drill can never run, and is disclosed right after its decision."
      trigger={<Button size="sm">{oneIn === null ? "Turn on drills" : "Change drills"}</Button>}
      submit="Save"
      action={save}
      toInput={(form) => ({ oneIn: Number(form.get("oneIn")) || null })}
    >
      <Field label="How often" name="oneIn" hint="On average. No drill comes while no real request waits.">
        <Select defaultValue={oneIn ?? USUAL}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              One for every {choice} real requests
            </option>
          ))}
          <option value="">Never: drills are off</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
