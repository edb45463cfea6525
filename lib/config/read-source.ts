import { resolve } from "node:path";
import { z } from "zod";
import { sourceNameSchema } from "@/lib/catalog/names";
import type { Overlay } from "@/lib/catalog/overlay/overlay";
import { presetNameSchema } from "@/lib/catalog/presets/presets";
import { type SettingsByTool, toolSettingsSchema } from "@/lib/catalog/tool-settings";
import { pathSettings, type SourceSettings, sourceSettingsSchema } from "@/lib/connectors/settings";
import { Content, Zone } from "@/lib/db/generated/enums";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { check, child, type Entry } from "./check";
import { isMapping } from "./document";
import { closest, didYouMean } from "./mistakes";
import { readOverlays } from "./overlays";

export interface DeclaredSource {
  name: string;
  preset?: string;
  /** Left out only where the preset gives it. */
  zone?: Zone;
  content?: Content;
  prefix?: boolean;
  quarantined?: Quarantined;
  tools: SettingsByTool;
  /** Apart from `tools`, which is stored and recorded as it is. */
  overlays?: Record<string, Overlay>;
  settings: SourceSettings;
}

const toolFields = toolSettingsSchema.extend({ overlay: z.unknown().optional() });

const offerNames = z.array(z.string().min(1)).optional();
const quarantinedSchema = z.strictObject({ tool: offerNames, prompt: offerNames, resources: offerNames });

/** By kind of offer, the names that a source's first listing must not pin. */
export type Quarantined = z.output<typeof quarantinedSchema>;

/** What every kind of source has. All other keys are the kind's own. */
const commonFields = z.object({
  preset: presetNameSchema.optional(),
  zone: z.enum(Zone).optional(),
  content: z.enum(Content).optional(),
  prefix: z.boolean().optional(),
  relativeTo: z.enum(["file", "server"]).optional(),
  quarantined: quarantinedSchema.optional(),
  tools: z
    .record(
      z.string(),
      toolFields.transform(({ overlay: _, ...settings }) => settings),
    )
    .default({}),
});

export function readSource(entry: Entry & { name: string }, folder: string): DeclaredSource | undefined {
  const name = check({ ...entry, value: entry.name }, sourceNameSchema);
  const common = check(entry, commonFields, Object.keys({ ...toolFields.shape, ...quarantinedSchema.shape }));
  const overlays = readOverlays(child(entry, "tools"));
  const settings = readSettings(entry);
  const zone = child(entry, "zone");
  if (zone.value === undefined && child(entry, "preset").value === undefined) {
    entry.document.refuse(
      zone.path,
      `is required, unless a preset gives it: ${Object.values(Zone).join(", ")}`,
    );
  }
  if (!name || !common || !settings) return undefined;

  const { relativeTo = "file", ...fields } = common;
  if (relativeTo === "file") resolvePaths(settings, folder);
  // A key that was left without a value must not differ from one that was never stored.
  return parseStored(stringifyJson({ name, ...fields, overlays, settings }));
}

export function resolvePaths(settings: SourceSettings & Record<string, unknown>, folder: string): void {
  // A relative program or argument then starts from the file's folder too.
  if ("command" in settings && settings.command) settings.cwd = resolve(folder, String(settings.cwd ?? "."));

  for (const key of pathSettings[settings.kind] ?? []) {
    const value = settings[key];
    if (typeof value === "string" && !/^https?:\/\//i.test(value)) settings[key] = resolve(folder, value);
  }
}

function readSettings(entry: Entry): SourceSettings | undefined {
  const fields = entry.value ?? {};
  if (!isMapping(fields)) return undefined;

  const kinds = sourceSettingsSchema.options;
  const schema = kinds.find(({ shape }) => shape.kind.value === fields.kind);
  if (!schema) {
    const fault = fields.kind === undefined ? "is required" : "is not supported by this version";
    const names = kinds.map(({ shape }) => shape.kind.value);
    const hint = typeof fields.kind === "string" ? didYouMean(closest(fields.kind.trim(), names)) : "";
    entry.document.refuse(
      child(entry, "kind").path,
      `${fault}. The kinds of source are: ${names.join(", ")}${hint}`,
    );
    return undefined;
  }

  const own = Object.entries(fields).filter(([key]) => !Object.hasOwn(commonFields.shape, key));
  const keys = Object.keys({ ...commonFields.shape, ...schema.shape });
  return check({ ...entry, value: Object.fromEntries(own) }, schema, keys);
}
