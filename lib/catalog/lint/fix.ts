import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import { faultsOf } from "../overlay/fit";
import { editOverlay, overlayEdit, refuseFaults } from "../overlay/save";
import { type Finding, idOf } from "./finding";
import { withFixes } from "./lint";

const fixRequest = overlayEdit.extend({ finding: z.string().optional() });

/** Applies one finding's fix to a tool's overlay or, if none is named, every fix that is not drastic. */
export function fixFindings(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { finding: id, ...edit } = parseInput(fixRequest, input);
  const isChosen = (finding: Finding) => (id === undefined ? !finding.fix.drastic : idOf(finding) === id);

  return editOverlay(change, edit, async (definition, current) => {
    const refuseUnfit = async (overlay: typeof current) =>
      refuseFaults((await faultsOf(definition, overlay)).filter(({ widens }) => !widens));
    await refuseUnfit(current);
    const fixed = withFixes(definition, current, isChosen);
    if (fixed === current && id !== undefined) {
      throw new GatehouseError("CONFLICT", "This finding no longer applies. Reload the page.");
    }
    await refuseUnfit(fixed);
    return fixed;
  });
}
