import type { JsonObject } from "@/lib/json/value";
import { argumentsOf } from "../overlay/arguments";
import { isRemoved, type Overlay, type Place } from "../overlay/overlay";
import { isWithin, narrowingAt, patched } from "../overlay/places";
import { Shapes, TooComplexError } from "../overlay/shapes";
import { show } from "../overlay/shown";
import { ARGUMENT_CHECKS } from "./argument-findings";
import { type Finding, PENALTIES } from "./finding";
import { strictFindings } from "./strict-findings";

/** What is loose about a tool as agents see it, the worst first. Undefined for a schema too complex to read. */
export function lint(definition: JsonObject, overlay: Overlay): Finding[] | undefined {
  try {
    const findings = [
      ...argumentFindings(definition, overlay),
      ...strictFindings(show(definition, overlay).definition.inputSchema ?? {}, overlay),
    ];
    return findings.sort((a, b) => PENALTIES[b.rule] - PENALTIES[a.rule]);
  } catch (error) {
    if (error instanceof TooComplexError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * Walks the pinned schema beside the overlay. In the shown schema each fix would unfold a recursive argument by
 * one more level, with findings of its own, and a bound that is stated in words would look like none.
 */
function argumentFindings(definition: JsonObject, overlay: Overlay): Finding[] {
  const findings: Finding[] = [];
  const isSimplified = Boolean(overlay.simplifyFor?.length);
  let settled: Place | undefined;

  for (const argument of argumentsOf(new Shapes(definition.inputSchema ?? {}))) {
    const { place } = argument;
    if (settled && isWithin(place, settled)) continue;
    const narrowing = narrowingAt(overlay, place);
    const found = isRemoved(narrowing)
      ? []
      : ARGUMENT_CHECKS.flatMap((check) => check(argument, narrowing, isSimplified) ?? []);
    findings.push(...found.map((finding) => ({ ...finding, place })));

    const isScalar =
      narrowing.type && ![narrowing.type].flat().some((type) => type === "object" || type === "array");
    if (isRemoved(narrowing) || narrowing.enum || isScalar) settled = place;
  }
  return findings;
}

/**
 * The overlay with the chosen findings' fixes. Anthropic's strict mode rejects bounds, so for a tool that it accepts
 * now, new bounds are shown in words: no fix trades one finding for another.
 */
export function withFixes(
  definition: JsonObject,
  overlay: Overlay,
  isChosen: (finding: Finding) => boolean,
): Overlay {
  const before = lint(definition, overlay) ?? [];
  let fixed = withPatches(overlay, before.filter(isChosen));

  for (const { rule, fix } of lint(definition, fixed) ?? []) {
    const isNew =
      (rule === "anthropic" || rule === "openai") && !before.some((finding) => finding.rule === rule);
    if (isNew && !fix.drastic) fixed = { ...fixed, simplifyFor: [...(fixed.simplifyFor ?? []), rule] };
  }
  return fixed;
}

/** Nothing is patched within an argument that an earlier fix took away. */
export function withPatches(overlay: Overlay, findings: Finding[]): Overlay {
  const removed: Place[] = [];
  let fixed = overlay;

  for (const { place, fix } of findings) {
    if (removed.some((outer) => isWithin(place, outer))) continue;
    if (isRemoved(fix.patch)) removed.push(place);
    const modes = fix.patch.simplifyFor && [
      ...new Set([...(fixed.simplifyFor ?? []), ...fix.patch.simplifyFor]),
    ];
    fixed = patched(fixed, place, modes ? { simplifyFor: modes } : fix.patch);
  }
  return fixed;
}
