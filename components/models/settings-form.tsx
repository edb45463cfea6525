import type { ReactNode } from "react";
import type { Action } from "@/components/ui/action-result";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";

export interface Saving {
  managed: boolean;
  /** Without it, the settings are only shown. */
  save: Action | undefined;
}

export function SettingsForm({
  managed,
  save,
  toInput,
  children,
}: Saving & { toInput(data: FormData): object; children: ReactNode }) {
  const hydrated = useHydrated();
  const fields = (
    <fieldset disabled={!save || !hydrated} className="flex min-w-0 max-w-3xl flex-col gap-5">
      {managed && <Notice>This is managed in the configuration file.</Notice>}
      {children}
      {save && (
        <FormActions>
          <SubmitButton>Save</SubmitButton>
        </FormActions>
      )}
    </fieldset>
  );
  if (!save) return fields;
  return (
    <Form action={save} toInput={toInput} success="Saved">
      {fields}
    </Form>
  );
}
