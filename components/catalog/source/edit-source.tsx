"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import type { Action } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import type { SourceCheck } from "@/lib/catalog/connect-source";
import type { PresetOption } from "@/lib/catalog/presets/presets";
import type { SourceDetail } from "@/lib/catalog/source-views";
import { ConnectForm } from "../forms/connect-form";
import type { Draft, ProbeActions } from "../forms/source-form";
import { sourceForms } from "../forms/source-forms";
import { type Treatment, TreatmentFields } from "../forms/treatment-fields";
import { sourcePath } from "../paths";

interface EditSourceProps {
  source: SourceDetail;
  presets: PresetOption[];
  /** The stored settings that may be shown. */
  initial: Draft;
  actions: ProbeActions & { edit: Action<SourceCheck> };
}

export function EditSource({ source, presets, initial, actions }: EditSourceProps) {
  const { id, name, preset, zone, content, prefixed } = source;
  const router = useRouter();
  const [settings, setSettings] = useState<Draft>();
  const [resend, setResend] = useState(false);
  const [treatment, setTreatment] = useState<Treatment>({ preset, zone, content, prefixed });
  const form = sourceForms.find(({ fitsStored }) => fitsStored(source.settings));

  function afterCheck({ fault }: SourceCheck) {
    setResend(false);
    if (fault) return;
    toast.success("Saved");
    router.push(sourcePath(id));
  }

  return (
    <ConnectForm
      action={actions.edit}
      test={actions.test}
      toInput={() => ({ id, settings, resend, ...treatment })}
      submit="Save"
      connects={!form?.fixedSettings}
      onChecked={afterCheck}
      alternatives={
        <ButtonLink variant="ghost" href={sourcePath(id)}>
          Cancel
        </ButtonLink>
      }
    >
      {form && (
        <form.Fields
          initial={initial}
          readDocument={(draft) => actions.readDocument({ id, settings: draft, resend })}
          stored={source.settings}
          onChange={setSettings}
        />
      )}
      {settings && (
        <Checkbox
          label="Send stored values on"
          hint="Needed only if this change points the source at a different host or program."
          checked={resend}
          onChange={(event) => setResend(event.target.checked)}
        />
      )}
      <TreatmentFields
        treatment={treatment}
        presets={form?.fixedSettings ? undefined : presets}
        likely={presets.find((option) => option.name === source.likelyPreset)}
        sourceName={name}
        onChange={setTreatment}
      />
    </ConnectForm>
  );
}
