import { reviewRuleAction, saveRuleAction, startArgumentsAction, tryCallAction } from "./actions";

export const testerActions = { tryCall: tryCallAction, startArguments: startArgumentsAction };
export const editorActions = { ...testerActions, review: reviewRuleAction, save: saveRuleAction };
