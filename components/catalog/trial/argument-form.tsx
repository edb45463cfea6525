import type { ChangeEvent } from "react";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { VisibleText } from "@/components/ui/visible-text";
import { verbatim } from "../forms/source-form";
import type { ArgumentField, Typed } from "./argument-fields";

const LONGEST_HINT = 300;

interface ArgumentFormProps {
  fields: ArgumentField[];
  typed: Typed;
  faults: Typed;
  onChange(typed: Typed): void;
}

/** It checks no more than it needs to build the JSON: judging the arguments is the gate's part. */
export function ArgumentForm({ fields, typed, faults, onChange }: ArgumentFormProps) {
  if (fields.length === 0) return <p className="text-muted">Its schema names no arguments.</p>;
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      {fields.map((field) => (
        <Field
          key={field.name}
          className={field.control === "text" || field.control === "json" ? "sm:col-span-2" : undefined}
          label={
            <>
              <VisibleText text={field.name} className="wrap-anywhere font-mono text-xs" />
              {!field.required && <span className="font-normal text-muted text-xs"> optional</span>}
            </>
          }
          hint={field.description && <VisibleText multiline text={shorten(field.description)} />}
          error={faults.get(field.name)}
        >
          <Control
            field={field}
            value={typed.get(field.name) ?? ""}
            onChange={(event) => onChange(new Map(typed).set(field.name, event.target.value))}
          />
        </Field>
      ))}
    </div>
  );
}

interface ControlProps {
  field: ArgumentField;
  value: string;
  onChange(event: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>): void;
}

function Control({ field: { control, choices, example }, ...bound }: ControlProps) {
  if (control === "number") return <Input {...verbatim} {...bound} placeholder={example || "A number"} />;
  if (control === "choice") {
    return (
      <Select {...bound}>
        <option value="">Not given</option>
        {[...new Set(choices)].map((choice) => (
          <option key={choice} value={choice}>
            {choice.replace(/^"(.+)"$/, "$1")}
          </option>
        ))}
      </Select>
    );
  }
  return (
    <Textarea
      {...verbatim}
      {...bound}
      rows={1}
      className={`${verbatim.className} field-sizing-content max-h-64 resize-none`}
      placeholder={example || (control === "json" ? "JSON" : undefined)}
    />
  );
}

function shorten(text: string): string {
  return text.length > LONGEST_HINT ? `${text.slice(0, LONGEST_HINT)}…` : text;
}
