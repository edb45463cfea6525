/** What each code means to whoever runs Gatehouse, and what they can do about it. */
const explanations: Record<string, string> = {
  AGENT_PAUSED: "The agent was paused. An admin can resume it on its page.",
  SOURCE_PAUSED: "The tool's source was paused. An admin can resume it.",
  GATE_PAUSED: "Every call was paused. An admin can resume them.",
  CALL_WITHDRAWN: "The agent withdrew its request before the call started.",
  AGENT_REVOKED: "The agent's access was revoked.",
  TOOL_NOT_GRANTED:
    "The tool is not on the agent's whitelist, or does not exist. The agent is not told which of the two.",
  MODEL_NOT_GRANTED:
    "The model is not on the agent's whitelist, or the provider does not exist. The agent is not told which of the two.",
  BUDGET_EXCEEDED: "The model call did not fit a budget. The trace names the rule.",
  TOOL_QUARANTINED:
    "The tool is new or has changed, and no admin has accepted its definition in the catalog.",
  TOOL_CHANGED:
    "The tool's definition changed while the call was held, so the approval no longer covered it.",
  ARGUMENTS_INVALID:
    "The arguments did not fit the tool's schema. The agent was told which field to correct.",
  POLICY_DENIED:
    "A rule denied the call. The trace gives each rule's outcome; the agent is not told which it was.",
  FLOW_DENIED: "Flow control refused the call. The agent was told which argument to change.",
  PSEUDONYM_UNKNOWN:
    "The call would have written a pseudonym that its run never received, or received over a day ago.",
  RESULT_BLOCKED:
    "The call ran, but a masking choice withholds results with this type of data from the agent.",
  RESULT_UNINSPECTED:
    "The call ran, but inspecting its result failed, so the result was withheld. See the server's log.",
  NOT_REPORTED:
    "The agent was cleared to run the call itself, and reported no result within an hour. It may have run, or been stopped on the agent's side.",
  APPROVAL_REJECTED: "A person rejected the call.",
  APPROVAL_EXPIRED:
    "The call was not approved and started in time (limit approvalSeconds, or the end of its run).",
  EFFECT_CHANGED: "It would no longer have done what was approved, so nothing was changed.",
  OUTCOME_UNKNOWN:
    "The call was sent, but no answer was recorded, so it may have happened. Check at the source. Gatehouse does not send it again, and an identical call needs a person.",
  TOOL_ERROR: "The tool ran and reported an error, which was passed on to the agent.",
  SOURCE_REFUSED: "The source answered with a protocol error, which was passed on to the agent.",
  SOURCE_UNAVAILABLE: "The source could not be reached. Its page in the catalog lists its recent errors.",
  ACCOUNT_NOT_CONNECTED: "The source needs an account, and none was connected for this caller.",
  TOKEN_REFUSED: "The source answered 401 to an OAuth token. Only a read is sent again.",
  SOURCE_TIMEOUT: "The source did not answer in time (limit callSeconds).",
  SOURCE_MISBEHAVED: "The source's answer did not follow the protocol.",
  RESULT_TOO_LARGE: "The result was too large to pass on (limit resultBytes).",
  CALL_CANCELLED: "The agent cancelled the call.",
  INVALID_REQUEST: "The request to the model was malformed. The caller was told which field to correct.",
  HOSTED_TOOL_REFUSED:
    "The request declared a tool that the provider would have run before the gate could judge it.",
  REQUEST_BLOCKED: "A masking choice keeps this type of data from the provider, so the request was not sent.",
  PROVIDER_ERROR: "The provider answered with an error, which was passed on to the caller.",
  PROVIDER_KEY_REFUSED: "The provider refused the key that Gatehouse holds for it. An admin can replace it.",
  PROVIDER_UNAVAILABLE: "The provider could not be reached, or the connection to it broke off.",
  PROVIDER_TIMEOUT: "The provider stayed silent for too long (limit modelSeconds).",
  PROVIDER_MISBEHAVED: "The provider's answer did not follow the API. Check its URL.",
  TOO_MANY_CALLS: "The run had too many calls in flight (limit callsInFlightPerRun).",
  TOO_MANY_PENDING: "The run had too many calls waiting for approval (limit pendingApprovalsPerRun).",
};

export function explainCode(code: string | null | undefined): string | undefined {
  return code ? explanations[code] : undefined;
}
