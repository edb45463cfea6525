"use server";

import { changeAction, queryAction } from "@/app/_console/console-action";
import { fixContractDraft, reviewContract, trySampleReply } from "@/lib/llm/contracts/review";
import { setModelAccess } from "@/lib/models/access";
import { removeContract, saveContract } from "@/lib/models/manage-contracts";
import { addProvider, removeProvider, updateProvider } from "@/lib/models/manage-providers";
import { saveQuotable } from "@/lib/models/quotable";
import { testProvider } from "@/lib/models/test-provider";

export const addProviderAction = changeAction(addProvider);
export const updateProviderAction = changeAction(updateProvider);
export const removeProviderAction = changeAction(removeProvider);
export const testProviderAction = queryAction(({ context, actor }, input) =>
  testProvider(context, actor, input),
);
export const setModelAccessAction = changeAction(setModelAccess);
export const saveQuotableAction = changeAction(saveQuotable);
export const saveContractAction = changeAction(saveContract);
export const removeContractAction = changeAction(removeContract);
export const reviewContractAction = queryAction(({ actor }, input) => reviewContract(actor, input));
export const fixContractDraftAction = queryAction(({ actor }, input) => fixContractDraft(actor, input));
export const trySampleReplyAction = queryAction(({ actor }, input) => trySampleReply(actor, input));
