import {
  reviewRuleAction,
  saveRuleAction,
  startArgumentsAction,
  tryCallAction,
  tryModelCallAction,
} from "./actions";

export const testerActions = { tryCall: tryCallAction, startArguments: startArgumentsAction };
export const editorActions = {
  ...testerActions,
  tryModelCall: tryModelCallAction,
  review: reviewRuleAction,
  save: saveRuleAction,
};
