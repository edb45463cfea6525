import type { Context } from "@/lib/context";
import { isGatehouseError } from "@/lib/core/errors";
import { restorePseudonyms } from "@/lib/flow/pseudonyms";
import type { Caller } from "@/lib/gate/authenticate";
import type { Attendance, Outcome } from "@/lib/gate/call";
import { admitClientCall } from "@/lib/gate/client/admit";
import { answerWith } from "@/lib/gate/messages";
import { type JsonObject, objectOr } from "@/lib/json/value";
import { isReasoningName } from "@/lib/masking/excerpt";
import type { ProposalDetails } from "@/lib/records/model-details";
import type { ToolCall } from "../dialects/dialect";
import type { OutputGuard } from "../guard/output";
import type { Tool, Toolbox } from "./toolbox";

export interface Ruling {
  call: ToolCall;
  details: ProposalDetails;
  /** Set if the application must not see the call: what it and the model read in its place. */
  notice?: string;
  /** What the gate has to say of a call that it cleared. */
  remarks?: string[];
}

export interface Judging {
  context: Context;
  caller: Caller;
  toolbox: Toolbox;
  output: OutputGuard;
  attendance: Attendance;
}

const LONGEST_NAME = 64;

/** Judges one call that the model proposed, and leaves in it exactly the arguments that were judged. */
export async function judgeProposal(judging: Judging, call: ToolCall): Promise<Ruling> {
  const { context, caller, toolbox, attendance } = judging;
  const tool = toolbox.find(call.name);
  // An agent learns of no tool that it neither offered nor is granted.
  const isItsOwn = tool.known && (tool.pin !== undefined || caller.agent.whitelist.covers(tool.exposedName));
  const named = tool.judgedBy === "gate" || isItsOwn ? tool.exposedName : undefined;
  const withheld = (outcome: Omit<Outcome, "id"> & { id?: string }): Ruling => {
    const { id: traceId, status, code, approvalId } = outcome;
    const shownName = named ? call.name : judging.output.text(call.name.slice(0, LONGEST_NAME));
    return {
      call,
      details: { tool: named, traceId, status, code, approvalId },
      notice: noticeOf(shownName, code === "TOOL_NOT_GRANTED" ? notGranted(tool, outcome) : outcome),
    };
  };

  const written = call.read();
  if (!written)
    return withheld(answerWith("denied", "ARGUMENTS_INVALID", "They are not a whole JSON object."));
  const args = guardArguments(judging, tool, call.name, written);
  if (tool.judgedBy !== "proxy") {
    call.write(args);
    return { call, details: { tool: named, status: tool.judgedBy === "gate" ? "passed" : "hooked" } };
  }

  try {
    const request = { entry: "llm", tool: tool.exposedName, pin: tool.pin, reference: call.id } as const;
    const outcome = await admitClientCall(context, caller, { ...attendance, ...request, arguments: args });
    if (outcome.status !== "cleared") return withheld(outcome);
    call.write(outcome.arguments);
    const { id: traceId, status, approvalId, notices } = outcome;
    return { call, details: { tool: named, traceId, status, approvalId }, remarks: notices };
  } catch (error) {
    // An error would make the client ask again, and lose the calls beside this one that are cleared already.
    if (!isGatehouseError(error) || error.httpStatus !== 429) throw error;
    return withheld({ status: "denied", code: error.code, message: error.message });
  }
}

/** Takes out reasoning and the system prompt. Personal data and secrets stay, for the gate to judge. */
function guardArguments(
  { toolbox, output }: Judging,
  tool: Tool,
  name: string,
  written: JsonObject,
): JsonObject {
  const declared = objectOr(objectOr(toolbox.definitionOf(name)?.inputSchema).properties);
  const asked = Object.entries(written).filter(
    ([key]) => !isReasoningName(key) || Object.hasOwn(declared, key),
  );
  const args = output.arguments(Object.fromEntries(asked), tool.known?.content) as JsonObject;
  if (tool.known?.zone !== "internal") return args;

  // What users typed is theirs to have stored. Where other values may go, the gate decides.
  const valueBehind = (pseudonym: string) => output.typedValue(pseudonym);
  const { argumentKinds } = tool.known;
  return restorePseudonyms(args, { valueBehind, argumentKinds, named: [], isLookup: true }).arguments;
}

/** The usual advice is to ask through a tool that only the gate's MCP clients have. */
function notGranted({ known, pin }: Tool, outcome: Omit<Outcome, "id">): Omit<Outcome, "id"> {
  const message =
    known && pin
      ? `It works once an admin has reviewed and granted it, on the page of the source ${known.sourceName} in Gatehouse's catalog.`
      : "No such tool is available to this agent. Use one from the tool list.";
  return { ...outcome, message };
}

function noticeOf(name: string, { status, code, message, approvalId }: Omit<Outcome, "id">): string {
  const sentences = [
    `${code ?? status.toUpperCase()}: The call to ${name} was withheld.`,
    message,
    approvalId && `Approval id: ${approvalId}.`,
    status === "pending" && "Make the identical call again once it is approved.",
  ];
  return sentences.filter(Boolean).join(" ");
}
