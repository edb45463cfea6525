import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { isBuiltInTool } from "../coding/names";
import { type Finding, idOf, PENALTIES, scoreOf } from "../lint/finding";
import { lint } from "../lint/lint";
import { overlayOf, settingsOf } from "../tool-settings";
import { concealOverlay } from "./conceal";
import { faultsOf } from "./fit";
import { pick } from "./keywords";
import type { Fault, Overlay } from "./overlay";
import { nameOf } from "./places";
import { readOverlayText } from "./read";
import { type ArgumentRow, rowsOf } from "./rows";
import { overlayDraft } from "./save";
import { openOverlay } from "./sealed";
import { show } from "./shown";

export interface FindingView {
  id: string;
  /** Empty for the tool as a whole. */
  argument: string;
  message: string;
  penalty: number;
  fix: string;
  drastic: boolean;
}

/** What an overlay makes of a tool. With a fault that does more than widen, there are only the faults. */
export interface OverlayPreview {
  faults: Fault[];
  /** The description and input schema that agents are shown, as JSON text. */
  shown?: string;
  score?: number;
  findings?: FindingView[];
}

export interface OverlayView extends OverlayPreview {
  toolId: string;
  revision: string;
  /** Set in the configuration file. */
  managed: boolean;
  /** The overlay as JSON. Only those who can edit it are given its fixed values. */
  text: string;
  description: string;
  rows: ArgumentRow[];
}

/** Undefined unless it is a tool with an accepted definition. */
export async function getOverlayView(
  context: Context,
  actor: Actor,
  toolId: string,
): Promise<OverlayView | undefined> {
  authorize(actor, "see the catalog");
  const tool = await findAccepted(context, toolId);
  const source = tool && (await context.db.source.findUnique({ where: { id: tool.sourceId } }));
  if (!source) return undefined;

  const { definition } = tool;
  const stored = overlayOf(source, tool.name);
  const overlay = openOverlay(context.keys, tool, stored);
  const managed = settingsOf(source.declaredToolSettings, tool.name).overlay !== undefined;
  return {
    ...(await previewOf(tool, overlay)),
    toolId,
    revision: stored?.digest ?? "",
    managed,
    text: stringifyJson(may(actor, "manage the catalog") && !managed ? overlay : concealOverlay(overlay), 2),
    description: typeof definition.description === "string" ? definition.description : "",
    rows: rowsOf(definition),
  };
}

/** Judges a draft, and stores nothing. */
export async function previewOverlay(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<OverlayPreview> {
  authorize(actor, "manage the catalog");
  const { toolId, text } = parseInput(overlayDraft, input);
  const tool = await findAccepted(context, toolId);
  if (!tool) throw notFound("accepted tool");
  const { overlay, faults } = readOverlayText(text);
  return overlay ? previewOf(tool, overlay) : { faults };
}

async function findAccepted(context: Context, toolId: string) {
  const tool = (await context.snapshots.confirmed()).tools.find(({ id }) => id === toolId);
  if (tool?.kind !== "tool" || !tool.pinned) return undefined;
  return {
    sourceId: tool.sourceId,
    name: tool.name,
    definition: tool.pinned.definition,
    isBuiltIn: isBuiltInTool(tool),
  };
}

async function previewOf(
  { definition, isBuiltIn }: { definition: JsonObject; isBuiltIn: boolean },
  overlay: Overlay,
): Promise<OverlayPreview> {
  const faults = await faultsOf(definition, overlay);
  if (faults.some(({ widens }) => !widens)) return { faults };

  const findings = isBuiltIn ? undefined : lint(definition, overlay);
  return {
    faults,
    shown: stringifyJson(pick(show(definition, overlay).definition, ["description", "inputSchema"]), 2),
    score: findings && scoreOf(findings),
    findings: findings?.map(toFindingView),
  };
}

export function toFindingView(finding: Finding): FindingView {
  return {
    id: idOf(finding),
    argument: nameOf(finding.place),
    message: finding.message,
    penalty: PENALTIES[finding.rule],
    fix: finding.fix.label,
    drastic: Boolean(finding.fix.drastic),
  };
}
