// biome-ignore-all lint/suspicious/noArrayIndexKey: a row has no identity but its place
import { Input, Select } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import type { Bounds, Setting } from "@/lib/policy/builder/draft";
import { type Editing, replaced, without } from "./editing";
import { AddButton, Expression, Fault, Row } from "./parts";

const settingLabels: Record<Setting["as"], string> = {
  text: "to the text",
  json: "to the number or JSON",
  subject: "to the run’s subject",
  expression: "to the result of",
};

const LINE = "flex flex-wrap items-center gap-2 *:not-[p]:min-w-0 *:not-[p]:flex-1 *:not-[p]:basis-24";

export function ChangeFields({ editing }: { editing: Editing }) {
  const { draft, update, faultAt, readOnly } = editing;
  return (
    <>
      {draft.set.map((_, position) => (
        <SettingRow key={position} editing={editing} position={position} />
      ))}
      {draft.clamp.map((_, position) => (
        <BoundsRow key={position} editing={editing} position={position} />
      ))}
      <Fault>{faultAt("changes")}</Fault>
      {!readOnly && (
        <div className="flex gap-2">
          <AddButton onClick={() => update({ set: [...draft.set, { name: "", as: "text", value: "" }] })}>
            Set an argument
          </AddButton>
          <AddButton onClick={() => update({ clamp: [...draft.clamp, { name: "", min: "", max: "" }] })}>
            Clamp a number
          </AddButton>
        </div>
      )}
    </>
  );
}

function SettingRow({ editing, position }: { editing: Editing; position: number }) {
  const { draft, update, faultAt, readOnly, toolArguments } = editing;
  const { name, as, value } = draft.set[position] as Setting;
  const change = (fields: Partial<Setting>) => update({ set: replaced(draft.set, position, fields) });

  function rename(typed: string) {
    const type = toolArguments.find(({ path }) => path.join(".") === typed)?.type;
    const wantsJson = as === "text" && value === "" && type && type !== "text" && type !== "any";
    change({ name: typed, as: wantsJson ? "json" : as });
  }

  return (
    <Row
      label={`Setting ${position + 1}`}
      fault={as === "expression" ? undefined : faultAt("set", name)}
      onRemove={!readOnly && (() => update({ set: without(draft.set, position) }))}
    >
      <div className={LINE}>
        <p>Set</p>
        <SuggestingInput
          aria-label="Argument"
          placeholder="Argument"
          suggestions={toolArguments.map(({ path }) => path.join("."))}
          value={name}
          onChange={({ target }) => rename(target.value)}
        />
        <Select
          aria-label="Kind of value"
          value={as}
          onChange={({ target }) => change({ as: target.value as Setting["as"] })}
        >
          {Object.entries(settingLabels).map(([kind, label]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
        {(as === "text" || as === "json") && (
          <Input
            aria-label="Value"
            value={value}
            onChange={({ target }) => change({ value: target.value })}
          />
        )}
      </div>
      {as === "expression" && (
        <Expression
          editing={editing}
          path={["set", name]}
          label="Expression"
          hideLabel
          value={value}
          onChange={(source) => change({ value: source })}
        />
      )}
    </Row>
  );
}

function BoundsRow({ editing, position }: { editing: Editing; position: number }) {
  const { draft, update, faultAt, readOnly, toolArguments } = editing;
  const { name, min, max } = draft.clamp[position] as Bounds;
  const change = (fields: Partial<Bounds>) => update({ clamp: replaced(draft.clamp, position, fields) });
  const numbers = toolArguments.filter(({ type }) => type === "number").map(({ path }) => path.join("."));
  return (
    <Row
      label={`Clamp ${position + 1}`}
      fault={faultAt("clamp", name)}
      onRemove={!readOnly && (() => update({ clamp: without(draft.clamp, position) }))}
    >
      <div className={LINE}>
        <p>Keep</p>
        <SuggestingInput
          aria-label="Argument"
          placeholder="Argument"
          suggestions={numbers}
          value={name}
          onChange={({ target }) => change({ name: target.value })}
        />
        <p>from</p>
        <Input
          aria-label="Least"
          placeholder="No minimum"
          value={min}
          onChange={({ target }) => change({ min: target.value })}
        />
        <p>to</p>
        <Input
          aria-label="Most"
          placeholder="No maximum"
          value={max}
          onChange={({ target }) => change({ max: target.value })}
        />
      </div>
      {max && <p className="text-muted text-xs">A call that leaves it out gets {max}.</p>}
    </Row>
  );
}
