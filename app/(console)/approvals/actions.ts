"use server";

import { z } from "zod";
import { consoleAction } from "@/app/_console/console-action";
import { decideApproval } from "@/lib/approvals/decide";
import { readArguments } from "@/lib/approvals/views";
import { parseInput } from "@/lib/core/input";

const withId = z.looseObject({ id: z.string() });

export const decideApprovalAction = consoleAction(({ context, actor }, input) => {
  const { id, ...decision } = parseInput(withId, input);
  return decideApproval(context, actor, id, decision);
});

export const readArgumentsAction = consoleAction(({ context, actor }, input) =>
  readArguments(context, actor, parseInput(withId, input).id),
);
