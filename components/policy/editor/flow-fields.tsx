import { useState } from "react";
import { contentLabels, Options, zoneLabels } from "@/components/catalog/labels";
import { Checkbox, Field, Select } from "@/components/ui/field";
import { type Concern, concernNames, concerns } from "@/lib/flow/concerns";
import type { Draft } from "@/lib/policy/builder/draft";
import { changeOutcome } from "@/lib/policy/builder/outcome";
import type { Editing } from "./editing";

export function ClassifyFields({ editing: { draft, update, faultAt } }: { editing: Editing }) {
  const choose = (field: "zone" | "content", value: string) =>
    update(changeOutcome(draft, { [field]: value || undefined } as Partial<Draft>));
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Zone" error={faultAt("zone")} hint="Where its arguments count as going.">
        <Select value={draft.zone ?? ""} onChange={({ target }) => choose("zone", target.value)}>
          <option value="">As the tool has it</option>
          <Options labels={zoneLabels} />
        </Select>
      </Field>
      <Field label="Content" error={faultAt("content")} hint="How its result is masked.">
        <Select value={draft.content ?? ""} onChange={({ target }) => choose("content", target.value)}>
          <option value="">As the tool has it</option>
          <Options labels={contentLabels} />
        </Select>
      </Field>
    </div>
  );
}

export function OverrideFields({ editing: { draft, update } }: { editing: Editing }) {
  const { overrides = [] } = draft;
  const [startsOpen] = useState(overrides.length > 0);
  function toggle(toggled: Concern) {
    const chosen = concernNames.filter((concern) => overrides.includes(concern) !== (concern === toggled));
    update(changeOutcome(draft, { overrides: chosen }));
  }
  return (
    <details open={startsOpen}>
      <summary className="w-fit py-1 font-medium">Override flow control</summary>
      <p className="pb-2 text-muted text-xs">
        Flow control applies whatever this rule says, except for the rows that you tick.
      </p>
      <div className="flex flex-col gap-1.5">
        {concernNames.map((concern) => (
          <Checkbox
            key={concern}
            label={concerns[concern]}
            hint={concern}
            checked={overrides.includes(concern)}
            onChange={() => toggle(concern)}
          />
        ))}
      </div>
    </details>
  );
}
