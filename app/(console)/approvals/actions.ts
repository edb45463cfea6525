"use server";

import { z } from "zod";
import { consoleAction } from "@/app/_console/console-action";
import { readArguments } from "@/lib/approvals/views";
import { parseInput } from "@/lib/core/input";
import { submitDecision } from "@/lib/gate/edit";

const withId = z.looseObject({ id: z.string() });

export const decideApprovalAction = consoleAction(({ context, actor }, input) => {
  const { id, ...decision } = parseInput(withId, input);
  return submitDecision(context, actor, id, decision);
});

export const readArgumentsAction = consoleAction(({ context, actor }, input) =>
  readArguments(context, actor, parseInput(withId, input).id),
);
