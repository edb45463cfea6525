import { z } from "zod";
import type { Offer } from "@/lib/connectors/connector";
import { statementArguments } from "@/lib/connectors/sql/statement-tools";
import { Content, Effect, Zone } from "@/lib/db/generated/enums";
import { isJsonObject } from "@/lib/json/value";
import type { SealedOverlay } from "./overlay/sealed";
import { findPreset, presetEffect } from "./presets/presets";
import { argumentKindsSchema } from "./presets/schema";

export const toolSettingsSchema = z.strictObject({
  effect: z.enum(Effect).optional(),
  zone: z.enum(Zone).optional(),
  content: z.enum(Content).optional(),
  /** What kind of text an argument holds, by its name. */
  arguments: argumentKindsSchema.optional(),
});

export type ToolSettings = z.output<typeof toolSettingsSchema> & { overlay?: SealedOverlay };

/** By the source's own tool names. */
export type SettingsByTool = Record<string, ToolSettings>;

export interface SourceClassification {
  kind: string;
  zone: Zone;
  content: Content;
  preset: string | null;
  toolSettings: unknown;
  declaredToolSettings: unknown;
}

/** `default` means that nobody has said, so the tool counts as destructive. */
export const EFFECT_ORIGINS = ["file", "admin", "preset", "annotations", "protocol", "default"] as const;

export interface Classification {
  effect: Effect;
  effectFrom: (typeof EFFECT_ORIGINS)[number];
  zone: Zone;
  content: Content;
  argumentKinds: NonNullable<ToolSettings["arguments"]>;
}

/** The first to speak decides: the configuration file, an admin, the source's preset, the tool's own annotations. */
export function classify(source: SourceClassification, offer: Offer): Classification {
  if (offer.kind !== "tool") {
    const { zone, content } = source;
    return { effect: "read", effectFrom: "protocol", zone, content, argumentKinds: {} };
  }

  const declared = settingsOf(source.declaredToolSettings, offer.name);
  const chosen = settingsOf(source.toolSettings, offer.name);
  const preset = findPreset(source.preset);
  const usual = settingsOf(preset?.tools ?? {}, offer.name);
  const own = source.kind === "client" ? annotatedSettings(offer) : {};
  const content = declared.content ?? chosen.content ?? own.content ?? source.content;
  const opinions = [
    { effect: declared.effect, effectFrom: "file" },
    { effect: chosen.effect, effectFrom: "admin" },
    { effect: preset && presetEffect(preset, offer.name, content), effectFrom: "preset" },
    { effect: annotatedEffect(offer), effectFrom: "annotations" },
  ] as const;
  const opinion = opinions.find(({ effect }) => effect);

  return {
    effect: opinion?.effect ?? "destructive",
    effectFrom: opinion?.effectFrom ?? "default",
    zone: declared.zone ?? chosen.zone ?? usual.zone ?? own.zone ?? source.zone,
    content,
    argumentKinds: {
      ...own.arguments,
      ...usual.arguments,
      ...chosen.arguments,
      ...declared.arguments,
      ...statementArguments(source.kind, offer.name),
    },
  };
}

/** `stored` is a source's column, which only validated settings are written to. */
export function settingsOf(stored: unknown, toolName: string): ToolSettings {
  const byTool = stored as SettingsByTool;
  return (Object.hasOwn(byTool, toolName) && byTool[toolName]) || {};
}

/** The file's overlay replaces an admin's as a whole. */
export function overlayOf(source: SourceClassification, toolName: string): SealedOverlay | undefined {
  const [declared, chosen] = [source.declaredToolSettings, source.toolSettings];
  return settingsOf(declared, toolName).overlay ?? settingsOf(chosen, toolName).overlay;
}

/** For records and pages. Even encrypted, an overlay belongs in neither. */
export function withoutOverlay({ overlay: _, ...settings }: ToolSettings): ToolSettings {
  return settings;
}

/** Only a client's own code knows where its function sends data. What it says is pinned, and reviewed with the rest. */
function annotatedSettings({ definition: { annotations } }: Offer): ToolSettings {
  if (!isJsonObject(annotations)) return {};
  const { zone, content, arguments: kinds } = toolSettingsSchema.shape;
  return {
    zone: zone.catch("external").parse(annotations["gatehouse/zone"]),
    content: content.catch("records").parse(annotations["gatehouse/content"]),
    arguments: kinds.catch(undefined).parse(annotations["gatehouse/arguments"]),
  };
}

function annotatedEffect({ definition: { annotations } }: Offer): Effect | undefined {
  if (!isJsonObject(annotations)) return undefined;
  // A tool that claims both is taken at its worse word.
  if (annotations.destructiveHint === true) return "destructive";
  if (annotations.readOnlyHint === true) return "read";
  return annotations.destructiveHint === false ? "write" : undefined;
}
