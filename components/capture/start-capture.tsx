"use client";

import { ScanEye } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";

export function StartCapture({ agentId, set }: { agentId: string; set: Action }) {
  return (
    <FormDialog
      trigger={
        <Button>
          <ScanEye aria-hidden /> Start capturing
        </Button>
      }
      title="Start raw capture"
      description="Captured calls keep personal data and secrets unmasked. Everyone who sees this agent is told that it is on."
      submit="Start"
      action={set}
      toInput={(data) => ({
        id: agentId,
        percent: Number(data.get("percent")),
        hours: Number(data.get("hours")),
      })}
      success="Raw capture is on"
    >
      <Field name="percent" label="Share of calls, in percent">
        <Input type="number" min={0.01} max={100} step="any" defaultValue={100} required />
      </Field>
      <Field name="hours" label="For">
        <Select defaultValue={1}>
          <option value={0.25}>15 minutes</option>
          <option value={1}>1 hour</option>
          <option value={8}>8 hours</option>
          <option value={24}>1 day</option>
          <option value={168}>7 days</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
