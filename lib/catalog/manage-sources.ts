import { z } from "zod";
import { removeGrantsOfSource } from "@/lib/agents/grants";
import { forbidRequestsOfSource } from "@/lib/agents/manage-agents";
import { sourceSettingsSchema } from "@/lib/connectors/kinds";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { Content, Zone } from "@/lib/db/generated/enums";
import { canonicalJson } from "@/lib/json/canonical";
import type { Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { dropAccountsIfTermsChange } from "./accounts/store";
import { prefixOf, sourceNameSchema } from "./names";
import { findPreset, presetNameSchema } from "./presets/presets";
import { openSettings, sealSettings } from "./source-settings";

const sourceFields = z.strictObject({
  /** Naming one also sets `zone` and `content`, where they are left out. */
  preset: presetNameSchema.nullable().optional(),
  zone: z.enum(Zone).optional(),
  content: z.enum(Content).optional(),
  prefixed: z.boolean().optional(),
  settings: sourceSettingsSchema,
});

const newSource = sourceFields.extend({ name: sourceNameSchema });
const sourceUpdate = sourceFields.partial().extend({ id: z.string() });

export type NewSource = z.input<typeof newSource>;

/** Every process connects once this commits, and the first to list the source pins its tools. */
export async function addSource(change: Change, input: NewSource): Promise<{ id: string }> {
  authorize(change.actor, "manage the catalog");
  const { settings, zone, ...fields } = withPresetDefaults(parseInput(newSource, input));
  if (!zone) {
    throw new GatehouseError("INVALID_REQUEST", "zone: give internal, trusted or external, or name a preset");
  }
  if (await change.db.source.findUnique({ where: { name: fields.name } })) {
    throw new GatehouseError("CONFLICT", `A source named ${fields.name} already exists.`);
  }

  const id = newId("src", change.now.getTime());
  await change.db.source.create({
    data: {
      ...fields,
      id,
      zone,
      kind: settings.kind,
      sealedSettings: sealSettings(change.context.keys, id, settings),
      health: settings.kind === "client" ? "up" : undefined,
      managed: change.actor.via === "file",
      createdAt: change.now,
    },
  });
  change.record({ kind: "source.added", data: { sourceId: id, kind: settings.kind, zone, ...fields } });
  return { id };
}

/** Pins outlive a change of settings: tools that differ at the new address are quarantined. */
export async function updateSource(change: Change, input: z.input<typeof sourceUpdate>): Promise<void> {
  const { id, settings, ...fields } = withPresetDefaults(parseInput(sourceUpdate, input));
  const source = await editableSource(change, id);
  const { keys } = change.context;

  const before = settings && openSettings(keys, source);
  const reconnect = before && canonicalJson(settings) !== canonicalJson(before);
  const changed = changedFields(source, fields);
  if (!reconnect && !changed) return;

  const connection = reconnect && {
    kind: settings.kind,
    sealedSettings: sealSettings(keys, id, settings),
    revision: { increment: 1 },
    health: settings.kind === "client" ? ("up" as const) : ("starting" as const),
  };
  await change.db.source.update({ where: { id }, data: { ...fields, ...connection } });
  change.record({
    kind: "source.updated",
    data: { sourceId: id, name: source.name, ...changed, connectionChanged: Boolean(reconnect) },
  });
  if (reconnect) await dropAccountsIfTermsChange(change, source, { before, after: settings });
}

/** Its grants and `mayRequest` entries go too, so that a later source of the same name does not inherit them. */
export async function removeSource(change: Change, input: unknown): Promise<void> {
  const source = await editableSource(change, parseInput(z.object({ id: z.string() }), input).id);
  await removeGrantsOfSource(change, prefixOf(source.name));
  await forbidRequestsOfSource(change, prefixOf(source.name));
  await change.db.source.delete({ where: { id: source.id } });
  change.record({ kind: "source.removed", data: { sourceId: source.id, name: source.name } });
}

function withPresetDefaults<Fields extends Omit<z.output<typeof sourceFields>, "settings">>(
  fields: Fields,
): Fields {
  const preset = findPreset(fields.preset);
  if (!preset) return fields;
  return { ...fields, zone: fields.zone ?? preset.zone, content: fields.content ?? preset.content };
}

export async function editableSource(change: Change, id: string) {
  authorize(change.actor, "manage the catalog");
  const source = await change.db.source.findUnique({ where: { id } });
  if (!source) throw notFound("source");
  refuseIfManaged(change.actor, source.managed, `The source ${source.name}`);
  return source;
}
