"use server";

import { z } from "zod";
import { changeAction, consoleAction, queryAction } from "@/app/_console/console-action";
import { decideGroup } from "@/lib/approvals/decide-group";
import { revealApproval } from "@/lib/approvals/reveal";
import { revokeStanding } from "@/lib/approvals/standing/manage";
import { proposeStanding } from "@/lib/approvals/standing/propose";
import { readPreview } from "@/lib/approvals/views";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { editApproval, submitDecision } from "@/lib/gate/edit";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";

const withId = z.looseObject({ id: z.string() });

/** Values travel as JSON text in both directions, which keeps numbers exact. */
const jsonText = z.string().transform((text) => tryParseJson(text) ?? text);

export const decideApprovalAction = consoleAction(({ context, actor }, input) => {
  const { id, ...decision } = parseInput(withId.extend({ standing: jsonText.optional() }), input);
  return submitDecision(context, actor, id, decision);
});

export const editApprovalAction = consoleAction(({ context, actor }, input) => {
  const { id, ...edit } = parseInput(withId.extend({ arguments: jsonText }), input);
  return editApproval(context, actor, id, edit);
});

export const decideGroupAction = consoleAction(async ({ context, actor }, input) => {
  const outcome = await decideGroup(context, actor, input);
  const [first, ...others] = outcome.items.map(({ error }) => error);
  if (first && [first, ...others].every((error) => error?.code === "FORBIDDEN")) {
    throw new GatehouseError("FORBIDDEN", first.message);
  }
  return outcome;
});

export const readPreviewAction = queryAction(({ context, actor }, input) =>
  readPreview(context, actor, parseInput(withId, input).id),
);

export const revealApprovalAction = queryAction(async ({ context, actor }, input) => {
  const { revision, ...preview } = await revealApproval(context, actor, parseInput(withId, input).id);
  return { revision, text: stringifyJson(preview) };
});

export const proposeStandingAction = queryAction(({ context, actor }, input) =>
  proposeStanding(context, actor, parseInput(withId, input).id),
);

export const revokeStandingAction = changeAction(revokeStanding);
