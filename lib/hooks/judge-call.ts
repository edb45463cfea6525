import { toGateCall, toToolInput } from "@/lib/catalog/coding/claude-code";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import type { Attendance, Outcome } from "@/lib/gate/call";
import { admitClientCall } from "@/lib/gate/client/admit";
import { isSameJson } from "@/lib/json/canonical";
import { approvalPath } from "@/lib/outreach/paths";
import type { CallEvent, Ruling } from "./hosts/host";
import { reasonOf } from "./reply";

const ASK = "A Gatehouse rule asks you to approve this call.";

export async function judgeCall(
  context: Context,
  caller: Caller,
  { use, canAsk }: CallEvent,
  attendance: Attendance,
): Promise<Ruling> {
  const call = toGateCall(use.tool, use.input, use.workspace);
  const request = { entry: "hook", ...call, reference: use.reference, canAsk, ...attendance } as const;
  const answer = await admitClientCall(context, caller, request);
  if (answer.status !== "cleared") return refuse(context, answer, call.tool);

  const input = answer.arguments === call.arguments ? use.input : toToolInput(use.tool, answer.arguments);
  return {
    question: answer.mustAsk && [ASK, ...answer.mustAsk].join(" "),
    input: input === use.input || isSameJson(input, use.input) ? undefined : input,
    forModel: answer.notices,
  };
}

function refuse({ site }: Context, outcome: Outcome, tool: string): Ruling {
  if (outcome.code === "TOOL_NOT_GRANTED") {
    return {
      refusal: `${outcome.code}: This agent is not granted ${tool}, so the call did not run. Ask an admin.`,
    };
  }
  if (outcome.code !== "APPROVAL_PENDING" || !outcome.approvalId) return { refusal: reasonOf(outcome) };

  const link = site.url + approvalPath(outcome.approvalId);
  const nextStep = "Repeat the call with exactly the same input to go on waiting, or once it is approved.";
  return {
    refusal: `${reasonOf(outcome)} It can be decided at ${link} . ${nextStep}`,
    forUser: [`Gatehouse is holding a call for approval: ${link}`],
  };
}
