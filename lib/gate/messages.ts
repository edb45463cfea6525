import type { ArgumentIssue } from "@/lib/schemas/compile";
import type { Answer } from "./call";

/** What each code tells the agent: what happened, and its next step. Never a rule's text or a value. */
const messages: Record<string, string> = {
  AGENT_PAUSED: "This agent is paused, so the call did not run. Ask an admin to resume it.",
  SOURCE_PAUSED: "This tool's source is paused, so the call did not run. Ask an admin to resume it.",
  GATE_PAUSED: "All calls are paused, so this one did not run. Ask an admin to resume them.",
  CALL_WITHDRAWN: "This call was withdrawn at your request. It did not run, and will not.",
  AGENT_REVOKED: "This agent's access was revoked, so the call did not run.",
  TOOL_NOT_GRANTED:
    "No such tool is available to this agent. Use one from the tool list, or say what you need to gatehouse__request_tool.",
  MODEL_NOT_GRANTED:
    "No such model is available to this agent. Ask an admin to add it to the agent's models.",
  BUDGET_EXCEEDED:
    "This call does not fit the agent's budget, so it did not run. Try again later, or ask for fewer output tokens.",
  TOOL_QUARANTINED:
    "This tool is unavailable until an admin has reviewed its definition. The call did not run.",
  TOOL_CHANGED:
    "The tool changed while the call was held, so it did not run. List the tools and call it again.",
  ARGUMENTS_INVALID: "The call did not run. Correct its arguments and call again.",
  POLICY_DENIED: "Policy does not allow this call, so it did not run. Do not repeat it unchanged.",
  FLOW_DENIED: "The call did not run. Do not repeat it with the same data in another form.",
  PSEUDONYM_UNKNOWN:
    "The call did not run: an argument holds a pseudonym that this run has not received. Look the record up again.",
  RESULT_BLOCKED:
    "The call ran, but its result holds data that this agent may not receive, and is withheld. Do not repeat a change.",
  RESULT_UNINSPECTED:
    "The call ran, but its result could not be inspected, and is withheld. Do not repeat a change.",
  APPROVAL_PENDING: "This call has not run: it is waiting for a person's approval.",
  CALL_RUNNING: "This call was let through and has not finished yet.",
  CALL_APPROVED: "This call is approved and has not run. Make the identical call again to run it.",
  APPROVAL_USED:
    "An identical call has used this approval, so this one did not run. Check before repeating it.",
  NOT_REPORTED: "The call was cleared to run, but its result was never reported.",
  APPROVAL_REJECTED: "A person rejected this call, so it did not run. Do not repeat it unchanged.",
  APPROVAL_EXPIRED:
    "This call was not approved and started in time, so it did not run. Call again to ask anew.",
  OUTCOME_UNKNOWN:
    "The call was sent, but its outcome is unknown: it may have happened. Check before repeating it. An identical call needs a person's approval.",
  EFFECT_CHANGED:
    "The call would no longer do what was approved, so nothing was changed. Call again to ask anew.",
  TOOL_ERROR: "The tool reported an error.",
  SOURCE_REFUSED: "The tool's source answered with an error.",
  SOURCE_UNAVAILABLE: "The tool's source cannot be reached. Nothing was changed; try again later.",
  ACCOUNT_NOT_CONNECTED: "The call did not run: it has no account to use at this tool's source.",
  TOKEN_REFUSED:
    "The tool's source refused Gatehouse's token. The next call gets a new one. Check before repeating a change.",
  SOURCE_TIMEOUT: "The tool's source did not answer in time (limit callSeconds). Nothing was changed.",
  SOURCE_MISBEHAVED:
    "The tool's source gave an answer that could not be understood, or is nested too deeply (limit jsonDepth). Nothing was changed.",
  RESULT_TOO_LARGE: "The result is too large (limit resultBytes). Ask for less.",
  CALL_CANCELLED: "The call was cancelled. Nothing was changed.",
  TOO_MANY_CALLS:
    "This run has too many calls in flight (limit callsInFlightPerRun). Wait for some to finish.",
  TOO_MANY_PENDING: "This run has too many calls waiting for approval (limit pendingApprovalsPerRun).",
};

export function answerWith(
  status: Answer["status"],
  code: string | null | undefined,
  detail?: string | null,
): Answer {
  if (!code) return { status };
  const message = messages[code] ?? "The call did not succeed.";
  return { status, code, message: detail ? `${message} ${detail}` : message };
}

export function describeIssues(issues: ArgumentIssue[]): string {
  return issues.map(({ path, advice }) => `${path || "The arguments object"} ${advice}.`).join(" ");
}
