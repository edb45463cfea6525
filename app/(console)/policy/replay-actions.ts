"use server";

import { changeAction, queryAction } from "@/app/_console/console-action";
import { byId } from "@/lib/agents/fields";
import { parseInput } from "@/lib/core/input";
import { exportCase } from "@/lib/replay/export/export-case";
import { adoptSuggestion } from "@/lib/replay/suggestions/adopt";

export const adoptSuggestionAction = changeAction(adoptSuggestion);
export const exportCaseAction = queryAction(async ({ context, actor }, input) =>
  exportCase(context, actor, parseInput(byId, input).id),
);
