import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { TagInput } from "@/components/ui/tag-input";
import {
  type Draft,
  MODEL_KINDS,
  type RuleKind,
  verdictChoices,
  withOutcome,
} from "@/lib/policy/builder/draft";
import { mayOverride } from "@/lib/policy/builder/outcome";
import { verdictLabels } from "../labels";
import { BudgetFields } from "./budget-fields";
import { ChangeFields } from "./change-fields";
import { CodingFields } from "./coding-fields";
import { ConsultFields, type StoredToken } from "./consult-fields";
import type { Editing } from "./editing";
import { ClassifyFields, OverrideFields } from "./flow-fields";

const kinds: { value: RuleKind; label: string; verdict?: string }[] = [
  { value: "verdict", label: "Decide", verdict: "Verdict" },
  { value: "change", label: "Change arguments", verdict: "Verdict" },
  { value: "budget", label: "Budget", verdict: "Verdict once it is spent" },
  { value: "consult", label: "Ask outside", verdict: "Verdict if it objects" },
  { value: "classify", label: "Set zone" },
];

export function OutcomeFields({ editing, storedToken }: { editing: Editing; storedToken?: StoredToken }) {
  const { draft, update, faultAt, toolArguments } = editing;
  const { kind, verdict } = draft;
  const offered = kinds.filter(({ value }) => !draft.models || MODEL_KINDS.includes(value));
  const chooseKind = (chosen: RuleKind) =>
    update(withOutcome(draft, chosen, chosen === "change" ? "" : verdict));

  return (
    <Section
      title="Then"
      actions={<Segments label="What the rule does" value={kind} options={offered} onChange={chooseKind} />}
    >
      {kind === "change" && <ChangeFields editing={editing} />}
      {kind === "budget" && <BudgetFields editing={editing} />}
      {kind === "consult" && <ConsultFields editing={editing} storedToken={storedToken} />}
      {kind === "classify" ? <ClassifyFields editing={editing} /> : <VerdictFields editing={editing} />}
      <CodingFields editing={editing} />
      {verdict === "mask" && (
        <Field
          label="Arguments to mask"
          error={faultAt("mask")}
          hint={
            draft.mask.length > 0
              ? "Each text in them becomes [masked], and each number 0."
              : "With none listed, personal data and secrets are masked wherever they are found."
          }
        >
          <TagInput
            values={draft.mask}
            choices={toolArguments.map(({ path }) => path.join("."))}
            onChange={(mask) => update({ mask })}
          />
        </Field>
      )}
      {mayOverride(draft) && <OverrideFields editing={editing} />}
      <Checkbox
        label="Run in shadow"
        hint="Traces record what it would have done, and nothing else happens."
        checked={draft.shadow}
        onChange={({ target }) => update({ shadow: target.checked })}
      />
    </Section>
  );
}

function VerdictFields({ editing: { draft, update, faultAt } }: { editing: Editing }) {
  const { kind, verdict } = draft;
  return (
    <div className="grid gap-3 sm:grid-cols-[12rem_minmax(0,1fr)]">
      <Field
        label={kinds.find(({ value }) => value === kind)?.verdict}
        error={faultAt("verdict")}
        hint={verdict ? verdictLabels[verdict].meaning : "Other rules, or the default, decide."}
      >
        <Select
          value={verdict}
          onChange={({ target }) => update(withOutcome(draft, kind, target.value as Draft["verdict"]))}
        >
          {verdictChoices(draft).map((each) => (
            <option key={each} value={each}>
              {each ? verdictLabels[each].label : "None"}
            </option>
          ))}
        </Select>
      </Field>
      <Field
        label="Message to the agent"
        error={faultAt("message")}
        hint="Optional. It is all that an agent sees of the rule, so name no threshold."
      >
        <Input
          value={draft.message}
          maxLength={500}
          onChange={({ target }) => update({ message: target.value })}
        />
      </Field>
    </div>
  );
}
