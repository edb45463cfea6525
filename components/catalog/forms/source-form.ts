import type { ComponentType } from "react";
import type { SettingsSummary } from "@/lib/connectors/settings";

/** A source's settings while they are being typed. Null stands for a stored value that is to be kept. */
export type Draft = Record<string, unknown>;

export interface FieldsProps {
  /** What a preset or a pasted block has filled in. */
  initial?: Draft;
  /** Given when a source is being edited. */
  stored?: SettingsSummary;
  onChange(draft: Draft): void;
}

/** One way to reach a source. Name each field `settings.KEY`, and a refusal is shown beside it. */
export interface SourceForm {
  id: string;
  label: string;
  fitsDraft(draft: Draft): boolean;
  fitsStored(stored: SettingsSummary): boolean;
  Fields: ComponentType<FieldsProps>;
}

export const KEPT_PLACEHOLDER = "Stored. Leave blank to keep it";

/** Keeps the browser from correcting, remembering or sending away what is typed. */
export const verbatim = {
  autoComplete: "off",
  autoCapitalize: "off",
  spellCheck: false,
  className: "font-mono placeholder:font-sans",
} as const;
