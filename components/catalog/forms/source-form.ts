import type { ComponentType } from "react";
import type { Action } from "@/components/ui/action-result";
import type { ConnectionReport } from "@/lib/catalog/test-connection";
import type { DocumentOutline } from "@/lib/connectors/openapi/outline";
import type { SettingsSummary } from "@/lib/connectors/settings";

/** A source's settings while they are being typed. Null stands for a stored value that is to be kept. */
export type Draft = Record<string, unknown>;

export interface FieldsProps {
  /** What a preset or a pasted block has filled in, or the stored settings that may be shown. */
  initial?: Draft;
  /** Given when a source is being edited. */
  stored?: SettingsSummary;
  /** Takes a draft that names an OpenAPI document. */
  readDocument: Action<DocumentOutline>;
  onChange(draft: Draft): void;
}

/** The server actions that look at a source without saving it. */
export interface ProbeActions {
  test: Action<ConnectionReport>;
  readDocument: Action<DocumentOutline>;
}

/** One way to reach a source. Name each field `settings.KEY`, and a refusal is shown beside it. */
export interface SourceForm {
  id: string;
  label: string;
  fitsDraft(draft: Draft): boolean;
  fitsStored(stored: SettingsSummary): boolean;
  Fields: ComponentType<FieldsProps>;
  /** For a kind that has nothing to reach, and so nothing to type or to test. */
  fixedSettings?: Draft;
}

/** For a kind that has only one form. */
export function formOfKind(
  kind: SettingsSummary["kind"],
  label: string,
  Fields: SourceForm["Fields"],
): SourceForm {
  const fits = (settings: { kind?: unknown }) => settings.kind === kind;
  return { id: kind, label, fitsDraft: fits, fitsStored: fits, Fields };
}

export const KEPT_PLACEHOLDER = "Stored. Leave blank to keep it";

/** Keeps the browser from correcting, remembering or sending away what is typed. */
export const verbatim = {
  autoComplete: "off",
  autoCapitalize: "off",
  spellCheck: false,
  className: "font-mono placeholder:font-sans",
} as const;
