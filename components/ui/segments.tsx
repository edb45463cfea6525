import { useId } from "react";

interface Segment<Value> {
  value: Value;
  label: string;
  disabled?: boolean;
}

interface SegmentsProps<Value> {
  label: string;
  value: Value;
  /** A bare value is its own label. */
  options: readonly (Value | Segment<Value>)[];
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons, drawn as one strip. */
export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>) {
  const name = useId();
  const segments = options.map(
    (option): Segment<Value> => (typeof option === "string" ? { value: option, label: option } : option),
  );
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="flex w-fit flex-wrap gap-0.5 rounded-md bg-hover p-0.5"
    >
      {segments.map((option) => (
        <label
          key={option.value}
          className="relative flex h-6 items-center rounded px-2 font-medium text-muted text-xs outline-accent has-checked:bg-surface has-checked:text-ink has-checked:shadow-[0_0_0_1px_var(--color-line-strong)] has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 cursor-pointer appearance-none opacity-0 disabled:cursor-not-allowed"
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
