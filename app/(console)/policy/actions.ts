"use server";

import { changeAction, queryAction } from "@/app/_console/console-action";
import { setObserveMode } from "@/lib/agents/observe";
import { startArguments, tryCall } from "@/lib/gate/try-call";
import { tryModelCall } from "@/lib/gate/try-model-call";
import { removeSeenRule, rollBackFrom, saveEditedRule } from "@/lib/policy/edit";
import { reviewRule } from "@/lib/policy/review";

export const saveRuleAction = changeAction(saveEditedRule);
export const removeRuleAction = changeAction(removeSeenRule);
export const rollBackPolicyAction = changeAction(rollBackFrom);
export const setObserveModeAction = changeAction(setObserveMode);
export const reviewRuleAction = queryAction(({ context, actor }, input) => reviewRule(context, actor, input));
export const tryCallAction = queryAction(({ context, actor }, input) => tryCall(context, actor, input));
export const startArgumentsAction = queryAction(({ context, actor }, input) =>
  startArguments(context, actor, input),
);
export const tryModelCallAction = queryAction(({ context, actor }, input) =>
  tryModelCall(context, actor, input),
);
