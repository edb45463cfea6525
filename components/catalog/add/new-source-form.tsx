import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { SourceCheck } from "@/lib/catalog/connect-source";
import { CREDENTIAL_NAME, fillPlaceholders, findPlaceholders } from "@/lib/catalog/import/placeholders";
import type { PresetOption } from "@/lib/catalog/presets/presets";
import { presetForSettings } from "@/lib/catalog/presets/signs";
import { ConnectForm } from "../forms/connect-form";
import { type Draft, type ProbeActions, type SourceForm, verbatim } from "../forms/source-form";
import { TreatmentFields, treatmentUnder } from "../forms/treatment-fields";

export interface AddingProps {
  presets: PresetOption[];
  actions: ProbeActions & { add: Action<SourceCheck>; edit: Action<SourceCheck>; remove: Action };
}

interface NewSourceFormProps extends AddingProps {
  form: SourceForm;
  initial?: { name: string; settings: Draft };
  onConnected(id: string): void;
  onDiscarded(): void;
}

export function NewSourceForm({
  form,
  initial,
  presets,
  actions,
  onConnected,
  onDiscarded,
}: NewSourceFormProps) {
  const [name, setName] = useState(initial?.name ?? "");
  const [draft, setDraft] = useState(initial?.settings ?? form.fixedSettings ?? {});
  // Presets and placeholders belong to MCP servers. In SQL or a document, the same signs mean something else.
  const mcpDraft = draft.kind === "mcp" ? draft : {};
  const likely = presetForSettings(presets, mcpDraft);
  const [treatment, setTreatment] = useState(treatmentUnder(likely));
  /** Set once the source is saved. From then on the form edits it. */
  const [id, setId] = useState<string>();
  const removal = useAction(actions.remove, { onSuccess: onDiscarded });
  const placeholders = findPlaceholders(mcpDraft);

  function toInput(data: FormData) {
    const values = new Map(placeholders.map(({ text }) => [text, String(data.get(text))]));
    return { ...(id ? { id } : { name }), ...treatment, settings: fillPlaceholders(draft, values) };
  }

  function afterCheck(check: SourceCheck) {
    setId(check.id);
    if (!check.fault) onConnected(check.id);
  }

  return (
    <ConnectForm
      action={id ? actions.edit : actions.add}
      test={actions.test}
      toInput={toInput}
      submit={form.fixedSettings ? "Add" : "Connect"}
      connects={!form.fixedSettings}
      onChecked={afterCheck}
      alternatives={
        <Button
          variant="ghost"
          pending={removal.pending}
          onClick={() => (id ? removal.run({ id }) : onDiscarded())}
        >
          Discard
        </Button>
      }
    >
      <Field
        label="Name"
        name="name"
        hint="Letters, digits, - and _. Grants and traces use it, so it cannot change later."
      >
        <Input
          {...verbatim}
          required
          maxLength={24}
          disabled={id !== undefined}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <form.Fields
        initial={initial?.settings}
        readDocument={(settings) => actions.readDocument({ settings })}
        onChange={setDraft}
      />
      {placeholders.length > 0 && (
        <div className="flex flex-col gap-3 rounded-md border bg-subtle p-3">
          {placeholders.map(({ text, fallback }) => (
            <Field key={text} label={`Value for ${text}`} name={text}>
              <Input
                {...verbatim}
                type={CREDENTIAL_NAME.test(text) ? "password" : "text"}
                required={fallback === undefined}
                defaultValue={fallback}
              />
            </Field>
          ))}
          <p className="text-muted text-xs">Placeholders are never read from Gatehouse’s own environment.</p>
        </div>
      )}
      <TreatmentFields
        treatment={treatment}
        presets={form.fixedSettings ? undefined : presets}
        likely={likely}
        sourceName={name}
        onChange={setTreatment}
      />
    </ConnectForm>
  );
}
