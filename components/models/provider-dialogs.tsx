"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { fromPairs, Pairs, toPairs } from "@/components/catalog/forms/pairs";
import { KEPT_PLACEHOLDER, verbatim } from "@/components/catalog/forms/source-form";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { PasswordInput } from "@/components/ui/password-input";
import type { ProviderApi } from "@/lib/db/generated/enums";
import type { ProviderView } from "@/lib/models/provider-views";
import { providerPath } from "./paths";

const APIS: Record<ProviderApi, { label: string; example: string }> = {
  openai: { label: "OpenAI or compatible", example: "https://api.openai.com/v1" },
  anthropic: { label: "Anthropic or compatible", example: "https://api.anthropic.com" },
};

export function AddProviderDialog({ add }: { add: Action<{ id: string }> }) {
  const router = useRouter();
  return (
    <FormDialog
      wide
      trigger={
        <Button variant="primary">
          <Plus aria-hidden />
          Add provider
        </Button>
      }
      title="Add a provider"
      description="Its key and headers are encrypted, and not shown again."
      submit="Add provider"
      action={add}
      toInput={(data) => ({ name: data.get("name"), ...readConnection(data) })}
      onSuccess={({ id }) => router.push(providerPath(id))}
    >
      <Field label="Name" name="name" hint="It goes into the base URL, and cannot be changed.">
        <Input {...verbatim} placeholder="main" required />
      </Field>
      <ConnectionFields />
    </FormDialog>
  );
}

export function EditProviderDialog({ provider, update }: { provider: ProviderView; update: Action }) {
  return (
    <FormDialog
      wide
      trigger={<Button>Edit</Button>}
      title={`Edit ${provider.name}`}
      submit="Save"
      action={update}
      values={{ id: provider.id }}
      toInput={(data) => readConnection(data, provider)}
      success="Saved"
    >
      <ConnectionFields stored={provider} />
    </FormDialog>
  );
}

/** Null keeps a stored value. */
function readConnection(data: FormData, stored?: ProviderView) {
  const kept = stored && null;
  return {
    api: data.get("api"),
    url: String(data.get("url")).trim() || kept,
    key: data.get("key") || (data.has("dropKey") ? undefined : kept),
    headers: fromPairs(JSON.parse(String(data.get("headers"))), stored?.headerNames),
  };
}

function ConnectionFields({ stored }: { stored?: ProviderView }) {
  const [api, setApi] = useState(stored?.api ?? "openai");
  const [headers, setHeaders] = useState(toPairs({}, stored?.headerNames));
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[14rem_minmax(0,1fr)]">
        <Field label="API" name="api">
          <Select value={api} onChange={({ target }) => setApi(target.value as ProviderApi)}>
            {Object.entries(APIS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="URL" name="url" hint="The base URL that its own client takes.">
          <Input
            {...verbatim}
            placeholder={stored ? KEPT_PLACEHOLDER : APIS[api].example}
            required={!stored}
          />
        </Field>
      </div>
      <Field label="Key" name="key" hint={!stored && "Leave it empty for a server that needs none."}>
        <PasswordInput
          autoComplete="off"
          required={false}
          placeholder={stored?.hasKey ? KEPT_PLACEHOLDER : undefined}
        />
      </Field>
      {stored?.hasKey && <Checkbox name="dropKey" label="Remove the stored key" />}
      <Pairs
        legend="Headers"
        noun="header"
        hint="Sent with every call."
        pairs={headers}
        storedNames={stored?.headerNames}
        onChange={setHeaders}
      />
      <input type="hidden" name="headers" value={JSON.stringify(headers)} />
    </>
  );
}
