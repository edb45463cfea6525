import { Field, Select } from "@/components/ui/field";
import { GRANT_DURATIONS, spellDuration } from "../durations";

export function DurationField({ label, seconds }: { label: string; seconds?: number }) {
  return (
    <Field label={label} name="seconds">
      <Select defaultValue={seconds ?? ""}>
        {GRANT_DURATIONS.map((each) => (
          <option key={each} value={each}>
            {spellDuration(each)} from now
          </option>
        ))}
        <option value="">Until removed</option>
      </Select>
    </Field>
  );
}

export function readSeconds(data: FormData): { seconds: number | null } {
  return { seconds: Number(data.get("seconds")) || null };
}
