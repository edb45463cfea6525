"use server";

import { z } from "zod";
import { changeAction } from "@/app/_console/console-action";
import { dismissDefinition } from "@/lib/catalog/planted";
import { parseInput } from "@/lib/core/input";
import { dismissFinding } from "@/lib/flow/findings-dismiss";

const withId = z.looseObject({ id: z.string() });

export const dismissFindingAction = changeAction((change, input) =>
  dismissFinding(change, parseInput(withId, input).id),
);

export const dismissDefinitionAction = changeAction((change, input) => {
  const { id, ...dismissal } = parseInput(withId, input);
  return dismissDefinition(change, id, dismissal);
});
