import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { JsonObject } from "@/lib/json/value";
import type { Finding } from "@/lib/masking/planted/finding";
import { type CallDetails, type InspectionDetails, PAYLOAD, type StoredRead } from "@/lib/records/entry";
import type { Answer, SettlingCall } from "./call";
import type { Execution } from "./execute";
import { inspectorOf, type Provenance } from "./inspector";
import { answerWith } from "./messages";
import { summarizeResult } from "./summaries";
import { excerptForTrace, excerptOfMaskedText, reasoningEcho } from "./trace-payloads";

/** An answer that is fit for the agent, and what has to be durable before it is released. */
export interface InspectedAnswer {
  answer: Answer;
  details: CallDetails;
  read?: StoredRead;
  /** Those that tighten the run. */
  findings: Finding[];
}

/** Never rejects: what could not be inspected is withheld. */
export async function inspectAnswer(
  context: Context,
  call: SettlingCall,
  execution: Execution,
  raw: Answer,
): Promise<InspectedAnswer> {
  try {
    return await inspect(context, call, raw, execution.kind === "answered" ? execution : undefined);
  } catch (error) {
    context.log.error(`Inspecting the result of ${call.identity.traceId}`, error);
    const answer = answerWith("failed", "RESULT_UNINSPECTED");
    return { answer, details: { code: answer.code }, findings: [] };
  }
}

async function inspect(
  context: Context,
  call: SettlingCall,
  raw: Answer,
  provenance: Provenance | undefined,
): Promise<InspectedAnswer> {
  const { keys, snapshots } = context;
  const inspector = inspectorOf(context, call);
  const result = raw.result && (await inspector.result(raw.result, provenance));
  const error = raw.error && (await inspector.refusal(raw.error));
  const said = result ?? (error as JsonObject | undefined);

  const answer: Answer =
    inspector.blockedBy && said
      ? answerWith("failed", "RESULT_BLOCKED")
      : { status: raw.status, code: raw.code, message: raw.message, result, error };
  const details: CallDetails = {
    code: answer.code,
    result: result && summarizeResult(keys, result),
    inspection: inspector.details,
  };
  if (said && !inspector.blockedBy) {
    const excerpt =
      reasoningEcho(call.arguments, raw.result ?? said) ??
      (inspector.masksFully ? excerptOfMaskedText(said) : undefined) ??
      excerptForTrace(
        keys,
        snapshots.latest.masking,
        await inspector.forTrace(raw.result ?? said, said, provenance),
      );
    details[PAYLOAD] = { result: excerpt };
  }
  // A caller that ran the tool has its own place for notices, and needs its result in the shape that it had.
  if (answer.result && !isClientTool(call.tool)) {
    answer.result = withNotices(answer.result, [...call.notices, ...inspector.notices]);
  }

  const read = inspector.toRemember({ isError: answer.status !== "done" });
  if (said) call.stopwatch.lap("inspect", outcomeOf(inspector.details));
  return { answer, details, read, findings: inspector.findings.filter(({ tightens }) => tightens) };
}

function outcomeOf(found: InspectionDetails | undefined): string {
  if (found?.blockedBy) return "blocked";
  return found?.masked ? "masked" : found ? "flagged" : "passed";
}

/** They come last, so that the source's own content stays where clients look for it. */
function withNotices(result: JsonObject, notices: string[]): JsonObject {
  const { content } = result;
  return notices.length > 0 && Array.isArray(content)
    ? { ...result, content: [...content, { type: "text", text: notices.join("\n") }] }
    : result;
}
