"use client";

import { useState } from "react";
import { Field, Select } from "@/components/ui/field";
import { TagInput } from "@/components/ui/tag-input";
import type { ModelAccessView } from "@/lib/models/access-view";
import { type Saving, SettingsForm } from "./settings-form";

export function AccessForm({
  agentId,
  access,
  ...saving
}: Saving & { agentId: string; access: ModelAccessView }) {
  const { modelContent, contract, choices } = access;
  const [models, setModels] = useState(access.models);
  const toInput = (data: FormData) => ({
    id: agentId,
    models,
    modelContent: data.get("modelContent"),
    contract: data.get("contract") || null,
  });

  return (
    <SettingsForm {...saving} toInput={toInput}>
      <Field
        label="Allowed models"
        name="models"
        hint="As provider/model. A * at the end stands for any rest. With none, the agent can call no model."
      >
        <TagInput
          values={models}
          onChange={setModels}
          choices={choices?.patterns}
          placeholder={saving.save ? "Choose a provider, or type a model such as main/large" : "None"}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Content"
          name="modelContent"
          hint="Choose Code for a coding agent, whose files must not be rewritten."
        >
          <Select defaultValue={modelContent}>
            <option value="records">Records: hide personal data and secrets</option>
            <option value="code">Code: hide only secrets</option>
          </Select>
        </Field>
        <Field
          label="Contract"
          name="contract"
          hint="Every reply must fit it. A name alone follows the latest version."
        >
          <Select defaultValue={contract ?? ""}>
            <option value="">None</option>
            {(choices?.contracts ?? [contract ?? []].flat()).map((reference) => (
              <option key={reference}>{reference}</option>
            ))}
          </Select>
        </Field>
      </div>
    </SettingsForm>
  );
}
