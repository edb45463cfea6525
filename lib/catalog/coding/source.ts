import type { Context } from "@/lib/context";
import { authorize, systemActor } from "@/lib/core/actor";
import { applyChange, type Change } from "@/lib/records/change";
import { listingOf, provideBuiltInSource } from "../client-sources";
import { prefixOf } from "../names";
import { claudeCodeDefinitions } from "./claude-code";
import { CLAUDE_CODE } from "./names";

const PINS = [...listingOf(claudeCodeDefinitions).offers.values()].map(({ name, pin }) => ({
  exposedName: prefixOf(CLAUDE_CODE) + name,
  pin,
}));

/** Makes sure that the source exists with this version's definitions. When it does, this costs a few look-ups. */
export async function ensureClaudeCodeSource(context: Context): Promise<void> {
  const { tool } = context.snapshots.latest.toolsByName;
  if (PINS.every(({ exposedName, pin }) => tool.get(exposedName)?.pinned?.pin === pin)) return;
  await applyChange(context, systemActor, provideClaudeCodeSource);
}

/** After an upgrade. An installation that does not have the source is left without it. */
export async function updateClaudeCodeSource(context: Context): Promise<void> {
  const { sources } = context.snapshots.latest;
  if (sources.some(({ name }) => name === CLAUDE_CODE)) await ensureClaudeCodeSource(context);
}

/** At an admin's wish. */
export function addClaudeCodeSource(change: Change): Promise<{ id: string }> {
  authorize(change.actor, "manage the catalog");
  return provideClaudeCodeSource(change);
}

/** Creates the source, or brings it up to date. Nothing is quarantined. */
export function provideClaudeCodeSource(change: Change): Promise<{ id: string }> {
  return provideBuiltInSource(change, CLAUDE_CODE, claudeCodeDefinitions);
}
