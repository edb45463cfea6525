import { counted } from "@/lib/connectors/wording";
import type { Outcome } from "@/lib/gate/call";
import { callTool } from "@/lib/gate/call-tool";
import { collectCall } from "@/lib/gate/collect";
import { withdrawCall } from "@/lib/gate/withdraw";
import { stringifyJson } from "@/lib/json/stringify";
import { textOf } from "@/lib/trial/shown-outcome";
import type { Step } from "./events";
import type { Observation, ProposedCall } from "./formats";
import { type Sitting, traceOf } from "./sitting";

/** A line goes to the browser this often during a hold, so that no proxy closes the connection. */
const WAIT_SECONDS = 20;
const LONGEST_RESULT = 24_000;

/** Makes one call through the gate. A held call is waited for, and withdrawn if the person stops the chat. */
export async function act(sitting: Sitting, number: number, call: ProposedCall): Promise<Observation> {
  const { context, signal, tell } = sitting;
  const step: Step = { number, kind: "tool", name: call.tool, status: "running" };
  if (!call.arguments) {
    tell({ step: { ...step, status: "failed", code: "ARGUMENTS_INVALID" } });
    return { id: call.id, text: "ARGUMENTS_INVALID: The arguments must be a JSON object.", isError: true };
  }
  const show = async ({ id }: Outcome) => {
    const { step: traced, records } = await traceOf(sitting, id);
    const restored = records.find((record) => record.restored)?.restored;
    const notes = restored ? [`${counted(restored, "pseudonym")} restored for the source`] : [];
    tell({ step: { ...step, ...traced, notes } });
  };

  tell({ step });
  const caller = await sitting.caller();
  const request = { entry: "console", tool: call.tool, arguments: call.arguments, waitSeconds: 0 } as const;
  let outcome = await callTool(context, caller, request);
  try {
    while (outcome.status === "pending" && !signal.aborted && !context.stopping.aborted) {
      await show(outcome);
      const attendance = { waitSeconds: WAIT_SECONDS, connection: { left: signal } };
      outcome = await collectCall(context, caller, outcome.id, attendance);
    }
  } finally {
    if (outcome.status === "pending") outcome = await withdrawCall(context, caller, outcome.id);
  }
  await show(outcome);
  return { id: call.id, text: describe(outcome), isError: outcome.status !== "done" };
}

function describe({ code, message, result }: Outcome): string {
  const blocks = Array.isArray(result?.content) ? result.content.map(textOf) : [];
  if (blocks.length === 0 && result?.structuredContent) blocks.push(stringifyJson(result.structuredContent));
  const said = code ? `${code}: ${message}` : message;
  // Each by itself, so that a notice after a long result is not lost with the rest of it.
  return [...(said ? [said] : []), ...blocks].map(cutShort).join("\n\n") || "The tool gave no result.";
}

function cutShort(text: string): string {
  if (text.length <= LONGEST_RESULT) return text;
  const rest = text.length - LONGEST_RESULT;
  return `${text.slice(0, LONGEST_RESULT).toWellFormed()}\n\n(${rest} more characters were left out. Ask for less.)`;
}
