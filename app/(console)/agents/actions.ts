"use server";

import { changeAction, consoleAction } from "@/app/_console/console-action";
import { createAgentWithToken, issueToken, setAgentStatus } from "@/lib/agents/access";
import { findCallWithToken } from "@/lib/agents/agent-views";
import { editWhitelist, setGrantExpiry } from "@/lib/agents/grants";
import { removeAgent, updateAgent } from "@/lib/agents/manage-agents";

export const createAgentAction = changeAction(createAgentWithToken);
export const updateAgentAction = changeAction(updateAgent);
export const removeAgentAction = changeAction(removeAgent);
export const issueTokenAction = changeAction(issueToken);
export const setAgentStatusAction = changeAction(setAgentStatus);
export const editWhitelistAction = changeAction(editWhitelist);
export const setGrantExpiryAction = changeAction(setGrantExpiry);
export const checkFirstCallAction = consoleAction(({ context, actor }, input) =>
  findCallWithToken(context, actor, input),
);
