import { useState } from "react";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { type Condition, type Conditions, faultOf, writeConditions } from "@/lib/policy/builder/conditions";
import { conditionFields, modelConditionFields } from "@/lib/policy/builder/fields";
import { safeIfAbsent } from "@/lib/policy/builder/outcome";
import { readConditions } from "@/lib/policy/builder/read-conditions";
import { ConditionControls } from "./condition-controls";
import { type Editing, replaced, without } from "./editing";
import { AddButton, Expression, Fault, Row } from "./parts";

const BLANK_ROW: Condition = { field: [], operator: "is", values: [] };

export function WhenFields({ editing }: { editing: Editing }) {
  const { draft, update } = editing;
  const { when } = draft;
  const isExpression = typeof when === "string";
  const asRows = isExpression ? readConditions(when) : when;
  const [isRefused, setRefused] = useState(false);

  function switchMode() {
    if (isExpression) return update({ when: asRows });

    // An unfinished row has no expression, and leaving it out would change what the rule matches.
    const rows = when.rows.filter(({ field }) => field.length > 0);
    const isUnfinished = rows.some(faultOf);
    setRefused(isUnfinished);
    if (!isUnfinished) update({ when: writeConditions({ ...when, rows }) });
  }

  const modes = [
    { value: "builder", label: "Builder", disabled: !asRows },
    { value: "expression", label: "Expression" },
  ];
  return (
    <Section
      title="When"
      actions={
        <Segments
          label="How to write the condition"
          value={isExpression ? "expression" : "builder"}
          options={modes}
          onChange={switchMode}
        />
      }
    >
      {isExpression ? (
        <Expression
          editing={editing}
          path={["when"]}
          label="Condition"
          hideLabel
          value={when}
          onChange={(source) => update({ when: source })}
          minLines={3}
          placeholder={draft.models ? "request.messages > 200" : "args.amount > 500"}
          hint={`CEL. Ctrl+Space shows what can follow.${asRows ? "" : " The builder has no rows for this expression."}`}
        />
      ) : (
        <Rows editing={editing} when={when} showsFaults={isRefused} />
      )}
    </Section>
  );
}

function Rows({ editing, when, showsFaults }: { editing: Editing; when: Conditions; showsFaults: boolean }) {
  const { draft, update, faultAt, readOnly } = editing;
  const fields = draft.models ? modelConditionFields : conditionFields(editing.toolArguments);
  const setRows = (rows: Condition[]) => update({ when: { ...when, rows } });
  const matches = [
    { value: "all", label: "All of these" },
    { value: "any", label: "Any of these" },
  ] satisfies { value: Conditions["match"]; label: string }[];

  return (
    <>
      {when.rows.length === 0 && <p className="text-muted">Always: it applies to every call in its scope.</p>}
      {when.rows.length > 1 && (
        <Segments
          label="How many must be met"
          value={when.match}
          options={matches}
          onChange={(match) => update({ when: { ...when, match } })}
        />
      )}
      {when.rows.map((row, position) => (
        <Row
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
          key={`${position} of ${when.rows.length}`}
          label={`Condition ${position + 1}`}
          fault={showsFaults ? faultOf(row) : faultAt("rows", position)}
          onRemove={!readOnly && (() => setRows(without(when.rows, position)))}
        >
          <ConditionControls
            row={row}
            fields={fields}
            safeIfAbsent={safeIfAbsent(draft)}
            onChange={(change) => setRows(replaced(when.rows, position, change))}
          />
        </Row>
      ))}
      <Fault>{faultAt("when")}</Fault>
      {!readOnly && <AddButton onClick={() => setRows([...when.rows, BLANK_ROW])}>Add a condition</AddButton>}
    </>
  );
}
