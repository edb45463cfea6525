import { useState } from "react";
import { Input, Select } from "@/components/ui/field";
import type { Condition } from "@/lib/policy/builder/conditions";
import { CLAIM, type ConditionField, OTHER_ARGUMENT } from "@/lib/policy/builder/fields";
import { type OperatorName, operators, operatorsFor } from "@/lib/policy/builder/operators";
import { ConditionValue, ZoneInput } from "./condition-value";

interface ConditionControlsProps {
  row: Condition;
  fields: ConditionField[];
  safeIfAbsent: boolean | undefined;
  onChange(change: Partial<Condition>): void;
}

const keyOf = (path: string[]) => JSON.stringify(path);

export function ConditionControls({ row, fields, safeIfAbsent, onChange }: ConditionControlsProps) {
  // A name that is being typed may pass through that of a listed argument.
  const [isTyping, setTyping] = useState(false);
  const listed = isTyping ? undefined : fields.find(({ path }) => keyOf(path) === keyOf(row.field));
  const field = listed ?? typedFieldFor(row.field);
  const isTyped = field === CLAIM || field === OTHER_ARGUMENT;
  const holder = field?.path.slice(0, -1) ?? [];

  function chooseField(key: string) {
    const chosen = fields.find(({ path }) => keyOf(path) === key);
    if (!chosen) return;
    const fitting = operatorsFor(chosen);
    const isKept = fitting.includes(row.operator);
    setTyping(false);
    onChange({
      field: chosen.path,
      operator: isKept ? row.operator : fitting[0],
      values: isKept ? row.values : [],
      zone:
        chosen.path[0] === "now"
          ? (row.zone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone)
          : undefined,
      ifAbsent: chosen.optional ? safeIfAbsent : undefined,
    });
  }

  function chooseOperator(operator: OperatorName) {
    const isAlike = operators[operator].takes === operators[row.operator].takes;
    onChange({ operator, values: isAlike ? row.values : [] });
  }

  return (
    <>
      <div className="flex flex-wrap items-start gap-2 *:min-w-0 *:flex-1 *:basis-28">
        <Select
          aria-label="What to test"
          value={field ? keyOf(field.path) : ""}
          onChange={({ target }) => chooseField(target.value)}
        >
          {!field && <option value="">{row.field.join(".") || "Choose what to test…"}</option>}
          {[...new Set(fields.map(({ group }) => group))].map((group) => (
            <optgroup key={group} label={group}>
              {fields
                .filter((each) => each.group === group)
                .map(({ path, label }) => (
                  <option key={keyOf(path)} value={keyOf(path)}>
                    {label}
                  </option>
                ))}
            </optgroup>
          ))}
        </Select>
        {isTyped && (
          <Input
            aria-label="Its name"
            placeholder="Its name"
            value={row.field.slice(holder.length).join(".")}
            onChange={({ target }) => {
              setTyping(true);
              onChange({ field: [...holder, ...target.value.split(".")] });
            }}
          />
        )}
        {row.zone !== undefined && <ZoneInput zone={row.zone} onChange={(zone) => onChange({ zone })} />}
        {row.field.length > 0 && (
          <>
            <Select
              aria-label="Test"
              value={row.operator}
              onChange={({ target }) => chooseOperator(target.value as OperatorName)}
            >
              {[...new Set([...(field ? operatorsFor(field) : []), row.operator])].map((name) => (
                <option key={name} value={name}>
                  {operators[name].label}
                </option>
              ))}
            </Select>
            <ConditionValue row={row} choices={field?.choices} onChange={(values) => onChange({ values })} />
          </>
        )}
      </div>
      {field?.description && <p className="wrap-anywhere text-muted text-xs">{field.description}</p>}
      {(field?.optional || row.ifAbsent !== undefined) && operators[row.operator].type !== "any" && (
        <IfAbsent value={row.ifAbsent} safe={safeIfAbsent} onChange={(ifAbsent) => onChange({ ifAbsent })} />
      )}
    </>
  );
}

function typedFieldFor([variable, member]: string[]): ConditionField | undefined {
  if (variable === "args") return OTHER_ARGUMENT;
  return variable === "run" && member === "claims" ? CLAIM : undefined;
}

interface IfAbsentProps {
  value: boolean | undefined;
  safe: boolean | undefined;
  onChange(value: boolean | undefined): void;
}

function IfAbsent({ value, safe, onChange }: IfAbsentProps) {
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
      <span aria-hidden className="text-muted">
        If it is absent
      </span>
      <Select
        aria-label="If it is absent"
        value={String(value ?? "")}
        onChange={({ target }) => onChange(target.value === "" ? undefined : target.value === "true")}
      >
        <option value="true">the condition is met</option>
        <option value="false">the condition is not met</option>
        <option value="">the call is denied</option>
      </Select>
      {value !== undefined && value !== safe && (
        <span className="text-warning">An agent may gain by leaving it out.</span>
      )}
    </div>
  );
}
