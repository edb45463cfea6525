import {
  fixContractDraftAction,
  reviewContractAction,
  saveContractAction,
  trySampleReplyAction,
} from "../actions";

export const editorActions = {
  review: reviewContractAction,
  fix: fixContractDraftAction,
  trySample: trySampleReplyAction,
  save: saveContractAction,
};
