import { useState } from "react";
import { Field, Input } from "@/components/ui/field";
import { ChoiceSetting, TextSetting } from "./controls";
import { type Draft, KEPT_PLACEHOLDER } from "./source-form";

/** With its escapes, this still fits the limit on an action in next.config.mjs. */
const LARGEST_UPLOAD_MB = 16;
const WAYS = { address: "A URL or a path", upload: "An upload" };

export interface TypedDocument {
  way: string;
  spec: string;
  text: string;
}

export function toTypedDocument(initial: Draft | undefined): TypedDocument {
  return {
    way: initial?.document === null ? "upload" : "address",
    spec: String(initial?.spec ?? ""),
    text: "",
  };
}

export function fromTypedDocument({ way, spec, text }: TypedDocument, initial: Draft | undefined): Draft {
  const [key, value] = way === "upload" ? ["document", text] : ["spec", spec.trim()];
  return { [key]: value || (initial?.[key] === null ? null : undefined) };
}

interface DocumentFieldsProps {
  document: TypedDocument;
  initial: Draft | undefined;
  onChange(document: TypedDocument): void;
  /** A whole document has been named, and may be read. */
  onGiven(document: TypedDocument): void;
}

export function DocumentFields({ document, initial, onChange, onGiven }: DocumentFieldsProps) {
  const [fault, setFault] = useState<string>();

  async function upload(input: HTMLInputElement) {
    const { text = "", fault } = await readUpload(input.files?.[0]);
    setFault(fault);
    input.setCustomValidity(fault ?? "");
    onChange({ ...document, text });
    if (text) onGiven({ ...document, text });
  }

  return (
    <div className="grid gap-4 sm:grid-cols-[11rem_1fr]">
      <ChoiceSetting
        label="Read from"
        options={WAYS}
        value={document.way}
        onChange={(way) => onChange({ ...document, way, text: "" })}
      />
      {document.way === "upload" ? (
        <Field
          label="Document"
          name="settings.document"
          error={fault}
          hint={
            initial?.document === null
              ? "One is stored. Choose a file to replace it."
              : `JSON or YAML, up to ${LARGEST_UPLOAD_MB} MB.`
          }
        >
          <Input
            type="file"
            accept=".json,.yaml,.yml"
            required={initial?.document !== null}
            className="pl-0 text-muted file:mr-2.5 file:h-full file:border-line-strong file:border-r file:bg-subtle file:px-2.5 file:font-medium file:text-ink"
            onChange={(event) => upload(event.target)}
          />
        </Field>
      ) : (
        <TextSetting
          label="Document"
          setting="spec"
          hint="Swagger 2 or OpenAPI 3, as JSON or YAML. A path is on Gatehouse’s machine."
          placeholder={initial?.spec === null ? KEPT_PLACEHOLDER : "https://api.example.com/openapi.json"}
          required={initial?.spec !== null}
          value={document.spec}
          onChange={(spec) => onChange({ ...document, spec })}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            onGiven(document);
          }}
        />
      )}
    </div>
  );
}

async function readUpload(file: File | undefined): Promise<{ text?: string; fault?: string }> {
  if (!file) return {};
  if (file.size === 0) return { fault: "This file is empty." };
  if (file.size > LARGEST_UPLOAD_MB * 1024 * 1024) {
    return { fault: `This file is over ${LARGEST_UPLOAD_MB} MB. Give its path or URL instead.` };
  }
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) };
  } catch {
    return { fault: "This file cannot be read as UTF-8 text. Save it as UTF-8." };
  }
}
