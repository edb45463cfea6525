import { useId } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { PresetOption } from "@/lib/catalog/presets/presets";
import type { Content, Zone } from "@/lib/db/generated/enums";
import { contentLabels, Options, zoneLabels } from "../labels";

/** How the gate treats a source, whatever its kind. */
export interface Treatment {
  preset: string | null;
  zone: Zone | undefined;
  content: Content;
  prefixed: boolean;
}

export function treatmentUnder(preset: PresetOption | undefined): Treatment {
  return {
    preset: preset?.name ?? null,
    zone: preset?.zone,
    content: preset?.content ?? "records",
    prefixed: true,
  };
}

interface TreatmentFieldsProps {
  treatment: Treatment;
  /** Left out for a client source, whose tools no preset knows and whose callers name them. */
  presets?: PresetOption[];
  /** The preset that the settings seem to call for. */
  likely: PresetOption | undefined;
  sourceName: string;
  onChange(treatment: Treatment): void;
}

export function TreatmentFields({ treatment, presets, likely, sourceName, onChange }: TreatmentFieldsProps) {
  const edit = (change: Partial<Treatment>) => onChange({ ...treatment, ...change });
  const choosePreset = (preset: PresetOption | undefined) =>
    edit(preset ? { ...treatmentUnder(preset), prefixed: treatment.prefixed } : { preset: null });

  return (
    <>
      {likely && !treatment.preset && (
        <Notice
          tone="accent"
          action={
            <Button size="sm" className="-my-1" onClick={() => choosePreset(likely)}>
              Use the preset
            </Button>
          }
        >
          This looks like {likely.title}.
        </Notice>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        {presets && (
          <Field
            label="Preset"
            name="preset"
            hint="Sets the zone, the content and the effects of known tools."
          >
            <Select
              value={treatment.preset ?? ""}
              onChange={(event) => choosePreset(presets.find(({ name }) => name === event.target.value))}
            >
              <option value="">None</option>
              {presets.map(({ name, title }) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
            </Select>
          </Field>
        )}
        <Field label="Content" name="content" hint={contentLabels[treatment.content].meaning}>
          <Select
            value={treatment.content}
            onChange={(event) => edit({ content: event.target.value as Content })}
          >
            <Options labels={contentLabels} />
          </Select>
        </Field>
      </div>
      <ZoneChoice zone={treatment.zone} onChange={(zone) => edit({ zone })} />
      {presets && (
        <Checkbox
          label={`Show its tools to agents as ${sourceName || "source"}__tool`}
          hint="Without the prefix they keep their own names, which suits prompts that already mention them."
          checked={treatment.prefixed}
          onChange={(event) => edit({ prefixed: event.target.checked })}
        />
      )}
    </>
  );
}

function ZoneChoice({ zone, onChange }: { zone: Zone | undefined; onChange(zone: Zone): void }) {
  const group = useId();
  return (
    <fieldset className="grid min-w-0 gap-2 sm:grid-cols-3">
      <legend className="mb-1.5 font-medium">Zone</legend>
      {Object.entries(zoneLabels).map(([value, { label, meaning }]) => (
        <label
          key={value}
          className="flex cursor-pointer items-start gap-2 rounded-md border border-line-strong p-2.5 has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input
            type="radio"
            name={group}
            required
            checked={zone === value}
            onChange={() => onChange(value as Zone)}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span className="font-medium">
            {label}
            <span className="block font-normal text-muted text-xs">{meaning}</span>
          </span>
        </label>
      ))}
      <p className="text-muted text-xs sm:col-span-3">
        What an agent reads in one zone is stopped or held on its way to a less trusted one.
      </p>
    </fieldset>
  );
}
