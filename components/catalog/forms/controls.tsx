import { ChevronRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { verbatim } from "./source-form";

interface SettingProps {
  label: string;
  /** Its path within the settings, by which a refusal finds it. */
  setting?: string;
  hint?: ReactNode;
  value: string;
  onChange(value: string): void;
}

type TextSettingProps = SettingProps &
  Omit<ComponentProps<"input">, keyof SettingProps> & { prose?: boolean };

export function TextSetting({ label, setting, hint, onChange, prose, ...input }: TextSettingProps) {
  return (
    <Field label={label} name={setting && `settings.${setting}`} hint={hint}>
      <Input {...(!prose && verbatim)} {...input} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

export function ChoiceSetting(props: SettingProps & { options: Record<string, string> }) {
  const { label, setting, hint, value, options, onChange } = props;
  return (
    <Field label={label} name={setting && `settings.${setting}`} hint={hint}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        {Object.entries(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function MoreSettings({ children }: { children: ReactNode }) {
  return (
    <details className="group">
      <summary className="flex w-fit list-none items-center gap-1 font-medium text-muted hover:text-ink">
        <ChevronRight aria-hidden className="size-3.5 group-open:rotate-90" />
        More settings
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
