import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import type { Change } from "@/lib/records/change";
import { type SettingsByTool, settingsOf } from "../tool-settings";
import { faultsOf } from "./fit";
import { describeFault, type Fault, type Overlay } from "./overlay";
import { readOverlayText } from "./read";
import { openOverlay, overlayRecord, sealOverlay } from "./sealed";

const FAULTS_NAMED = 5;

export const overlayEdit = z.strictObject({
  toolId: z.string().regex(/^\w*$/, "is not a tool's id"),
  /** The revision that the person saw. */
  revision: z.string().optional(),
});

/** The overlay is JSON text, which keeps its numbers exact. */
export const overlayDraft = overlayEdit.extend({ text: z.string() });

/** Replaces a tool's overlay. An empty one removes it. */
export function saveOverlay(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { text, ...edit } = parseInput(overlayDraft, input);
  return editOverlay(change, edit, async (definition) => {
    const { overlay, faults } = readOverlayText(text);
    refuseFaults(faults ?? (await faultsOf(definition, overlay)));
    return overlay ?? {};
  });
}

/** Stores what `edit` makes of the tool's accepted definition and its present overlay. */
export async function editOverlay(
  change: Change,
  { toolId, revision }: z.output<typeof overlayEdit>,
  edit: (definition: JsonObject, current: Overlay) => Promise<Overlay>,
): Promise<void> {
  const tool = await change.db.tool.findUnique({
    where: { id: toolId, kind: "tool" },
    include: { source: true },
  });
  if (!tool?.definition) throw notFound("accepted tool");
  const { source, name, exposedName } = tool;
  const isDeclared = settingsOf(source.declaredToolSettings, name).overlay !== undefined;
  refuseIfManaged(change.actor, isDeclared, `The overlay of ${exposedName}`);

  const { overlay: before, ...others } = settingsOf(source.toolSettings, name);
  if (revision !== undefined && revision !== (before?.digest ?? "")) {
    throw new GatehouseError("CONFLICT", "This overlay has changed since you opened it. Reload the page.");
  }

  const { keys } = change.context;
  const overlay = await edit(parseStored(tool.definition), openOverlay(keys, tool, before));
  const after = sealOverlay(keys, tool, overlay, before);
  if (after === before) return;

  const toolSettings = {
    ...(source.toolSettings as SettingsByTool),
    [name]: { ...others, ...(after && { overlay: after }) },
  };
  await change.db.source.update({ where: { id: source.id }, data: { toolSettings } });
  change.record(overlayRecord(exposedName, overlay, after));
}

export function refuseFaults(faults: Fault[]): void {
  if (faults.length === 0) return;
  throw new GatehouseError("INVALID_REQUEST", faults.slice(0, FAULTS_NAMED).map(describeFault).join("; "));
}
