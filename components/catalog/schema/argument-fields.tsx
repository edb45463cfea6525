"use client";

import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { type Bound, type Fault, isRemoved, type Narrowing, RANGES } from "@/lib/catalog/overlay/overlay";
import type { Patch } from "@/lib/catalog/overlay/places";
import type { ArgumentRow } from "@/lib/catalog/overlay/rows";
import { fromTyped, toTyped } from "./draft";

export interface ArgumentProps {
  row: ArgumentRow;
  narrowing: Narrowing;
  faults: Fault[];
  readOnly: boolean;
  onChange(patch: Patch): void;
  /** Takes back every other setting of the argument. */
  onReplace(patch: Patch): void;
}

const BOUND_LABELS: Record<Bound, string> = {
  minimum: "Minimum",
  maximum: "Maximum",
  minLength: "Fewest characters",
  maxLength: "Most characters",
  minItems: "Fewest items",
  maxItems: "Most items",
};

const SENDERS = {
  agent: { label: "The agent", patch: {} },
  hidden: { label: "Nobody: hide it", patch: { hidden: true } },
  value: { label: "A fixed value", patch: { fixed: { value: "" } } },
  subject: { label: "The run's subject", patch: { fixed: "subject" } },
  claim: { label: "A claim of the run", patch: { fixed: { claim: "" } } },
} satisfies Record<string, { label: string; patch: Patch }>;

type Sender = keyof typeof SENDERS;

function senderOf({ fixed, hidden }: Narrowing): Sender {
  if (fixed === undefined) return hidden ? "hidden" : "agent";
  return fixed === "subject" ? "subject" : "claim" in fixed ? "claim" : "value";
}

function faultOf({ faults, row }: ArgumentProps, ...settings: string[]): string | undefined {
  const own = faults.filter(({ place }) => settings.includes(place[row.place.length] ?? ""));
  return own.map(({ message }) => message).join("; ") || undefined;
}

/** The controls keep what was typed, so that `1.` or an empty line survives until it is finished. */
export function ArgumentFields(props: ArgumentProps) {
  const { row, narrowing, readOnly, onChange, onReplace } = props;
  const { fixed } = narrowing;
  const sender = senderOf(narrowing);
  const otherFault = faultOf(props, "type", "required", "closed", "items", "");

  return (
    <fieldset disabled={readOnly} className="grid min-w-0 grid-cols-2 gap-3 px-3 pt-1 pb-3 sm:pl-8.5">
      {row.isProperty && (
        <Field
          label="Given by"
          error={faultOf(props, "hidden", sender === "value" ? "hidden" : "fixed")}
          className="max-sm:col-span-2"
        >
          <Select value={sender} onChange={(event) => onReplace(SENDERS[event.target.value as Sender].patch)}>
            {Object.entries(SENDERS).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {typeof fixed === "object" && "claim" in fixed && (
        <Field label="Claim" className="max-sm:col-span-2">
          <Input
            value={fixed.claim}
            onChange={(event) => onChange({ fixed: { claim: event.target.value } })}
          />
        </Field>
      )}
      {typeof fixed === "object" && "value" in fixed && (
        <Field
          label="Value"
          error={faultOf(props, "fixed")}
          hint="Agents are not shown it. Approvers are."
          className="max-sm:col-span-2"
        >
          <Input
            autoComplete="off"
            defaultValue={toTyped(fixed.value, row.types)}
            onChange={(event) => onChange({ fixed: { value: fromTyped(event.target.value, row.types) } })}
          />
        </Field>
      )}
      {!isRemoved(narrowing) && <Limits {...props} />}
      {otherFault && <p className="col-span-2 text-danger text-xs">{otherFault}</p>}
    </fieldset>
  );
}

function Limits(props: ArgumentProps) {
  const { row, narrowing, onChange } = props;
  const { types, own } = row;
  const takes = (type: string) =>
    types.length === 0 || types.some((own) => own.replace("integer", "number") === type);
  // A setting that the argument has outgrown is still shown, so that it can be taken back.
  const offers = (setting: keyof Narrowing, ...wanted: string[]) =>
    narrowing[setting] !== undefined || wanted.some(takes);
  const bounds = RANGES.flatMap(({ lower, upper, type }) =>
    offers(lower, type) || offers(upper) ? [lower, upper] : [],
  );

  return (
    <>
      <div className="flex flex-wrap items-end gap-x-5 gap-y-2 pb-1.5 empty:hidden max-sm:col-span-2">
        {row.isProperty && (
          <Checkbox
            label="Required"
            disabled={row.required}
            checked={row.required || Boolean(narrowing.required)}
            onChange={(event) => onChange({ required: event.target.checked || undefined })}
          />
        )}
        {offers("closed", "object") && (
          <Checkbox
            label="No other keys"
            checked={narrowing.closed ?? false}
            onChange={(event) => onChange({ closed: event.target.checked || undefined })}
          />
        )}
      </div>
      {bounds.map((bound, index) => (
        <Field
          key={bound}
          label={BOUND_LABELS[bound]}
          error={faultOf(props, bound)}
          className={index % 2 === 0 ? "col-start-1" : undefined}
        >
          <Input
            defaultValue={narrowing[bound]?.toString()}
            placeholder={own[bound]}
            onChange={({ target: { value } }) =>
              onChange({ [bound]: value.trim() ? fromTyped(value, ["number"]) : undefined })
            }
          />
        </Field>
      ))}
      {offers("enum", "string", "number", "boolean") && (
        <Field
          label="Allowed values"
          hint="One on each line."
          error={faultOf(props, "enum")}
          className="col-start-1 max-sm:col-span-2"
        >
          <Textarea
            rows={2}
            defaultValue={narrowing.enum?.map((value) => toTyped(value, types)).join("\n")}
            placeholder={own.enum}
            onChange={(event) => {
              const lines = event.target.value
                .split("\n")
                .map((line) => line.trim())
                .filter(Boolean);
              onChange({ enum: lines.length > 0 ? lines.map((line) => fromTyped(line, types)) : undefined });
            }}
          />
        </Field>
      )}
      {offers("pattern", "string") && (
        <Field
          label="Pattern"
          hint="Use ^ and $ to match the whole text."
          error={faultOf(props, "pattern")}
          className="max-sm:col-span-2"
        >
          <Input
            className="font-mono"
            value={narrowing.pattern ?? ""}
            placeholder={own.pattern}
            onChange={(event) => onChange({ pattern: event.target.value || undefined })}
          />
        </Field>
      )}
      <Field label="Description" className="col-span-2">
        <Textarea
          rows={2}
          value={narrowing.description ?? ""}
          placeholder={row.description}
          onChange={(event) => onChange({ description: event.target.value || undefined })}
        />
      </Field>
    </>
  );
}
