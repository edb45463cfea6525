import { useState } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import type { Draft } from "@/lib/policy/builder/draft";
import { spellPath } from "@/lib/policy/syntax";
import type { Editing } from "./editing";
import { Expression } from "./parts";

type Choices = [expression: string, label: string][];

const SHARERS: Choices = [
  ["", "Each agent"],
  ["run.subject", "Each end user"],
  ["agent.team", "Each team"],
  ['"everyone"', "Everyone together"],
];

const TOKEN_SUMS: Choices = [
  ["tokens.total", "Tokens"],
  ["tokens.input", "Input tokens"],
  ["tokens.output", "Output tokens"],
];

const CUSTOM = "custom";

export function BudgetFields({ editing }: { editing: Editing }) {
  const { draft, update, faultAt, toolArguments } = editing;
  const change = (fields: Partial<Draft["budget"]>) => update({ budget: { ...draft.budget, ...fields } });
  const sums: Choices = toolArguments
    .filter(({ type }) => type === "number")
    .map(({ path }) => [spellPath(["args", ...path]), `The sum of ${path.join(".")}`]);

  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="At most" error={faultAt("budget", "limit")}>
        <Input
          inputMode="decimal"
          value={draft.budget.limit}
          onChange={({ target }) => change({ limit: target.value })}
        />
      </Field>
      <Field label="In any period of" error={faultAt("budget", "per")}>
        <SuggestingInput
          suggestions={["1m", "1h", "24h", "7d", "30d"]}
          value={draft.budget.per}
          onChange={({ target }) => change({ per: target.value })}
        />
      </Field>
      <ChoiceOrExpression
        editing={editing}
        field="sum"
        label="Counting"
        choices={[["", "Calls"], ...(draft.models ? TOKEN_SUMS : sums)]}
        onChange={(sum) => change({ sum })}
      />
      <ChoiceOrExpression
        editing={editing}
        field="by"
        label="Counted for"
        choices={SHARERS}
        onChange={(by) => change({ by })}
      />
    </div>
  );
}

interface ChoiceProps {
  editing: Editing;
  field: "sum" | "by";
  label: string;
  choices: Choices;
  onChange(expression: string): void;
}

function ChoiceOrExpression({ editing, field, label, choices, onChange }: ChoiceProps) {
  const value = editing.draft.budget[field];
  const [wantsExpression, setWantsExpression] = useState(false);
  const isExpression = wantsExpression || !choices.some(([expression]) => expression === value);

  function choose(chosen: string) {
    setWantsExpression(chosen === CUSTOM);
    if (chosen !== CUSTOM) onChange(chosen);
  }

  function type(source: string) {
    setWantsExpression(true);
    onChange(source);
  }

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <Field label={label}>
        <Select value={isExpression ? CUSTOM : value} onChange={({ target }) => choose(target.value)}>
          {[...choices, [CUSTOM, "An expression…"]].map(([expression, text]) => (
            <option key={expression} value={expression}>
              {text}
            </option>
          ))}
        </Select>
      </Field>
      {isExpression && (
        <Expression
          editing={editing}
          path={["budget", field]}
          label={`${label}, as an expression`}
          hideLabel
          value={value}
          onChange={type}
        />
      )}
    </div>
  );
}
