import { Checkbox } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { TagInput } from "@/components/ui/tag-input";
import { useHydrated } from "@/components/ui/use-hydrated";
import { type Condition, WEEKDAYS } from "@/lib/policy/builder/conditions";
import { operators } from "@/lib/policy/builder/operators";

interface ConditionValueProps {
  row: Condition;
  choices: string[] | undefined;
  onChange(values: string[]): void;
}

export function ConditionValue({ row: { operator, values }, choices, onChange }: ConditionValueProps) {
  const { takes } = operators[operator];
  if (takes === "nothing") return null;
  if (takes === "days") return <Days days={values} onChange={onChange} />;
  if (takes === "texts") {
    return (
      <TagInput
        aria-label="Values"
        placeholder="Type, then Enter"
        values={values}
        choices={choices}
        onChange={onChange}
      />
    );
  }
  return (
    <SuggestingInput
      aria-label="Value"
      placeholder={{ text: "Text", number: "Number", claim: "The claim’s name" }[takes]}
      suggestions={(takes === "text" && choices) || []}
      value={values[0] ?? ""}
      onChange={({ target }) => onChange([target.value])}
    />
  );
}

export function ZoneInput({ zone, onChange }: { zone: string; onChange(zone: string): void }) {
  // The server's list of zones may differ from the browser's.
  const zones = useHydrated() ? Intl.supportedValuesOf("timeZone") : [];
  return (
    <SuggestingInput
      aria-label="Time zone"
      suggestions={zones}
      value={zone}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

function Days({ days, onChange }: { days: string[]; onChange(days: string[]): void }) {
  const toggle = (day: string) =>
    onChange(days.includes(day) ? days.filter((other) => other !== day) : [...days, day].sort());
  return (
    <div className="flex basis-full! flex-wrap gap-x-4 gap-y-1.5 px-0.5">
      {WEEKDAYS.map((label, number) => (
        <Checkbox
          key={label}
          label={label}
          checked={days.includes(String(number))}
          onChange={() => toggle(String(number))}
          className="gap-1.5"
        />
      ))}
    </div>
  );
}
