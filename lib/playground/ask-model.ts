import { counted } from "@/lib/connectors/wording";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { type JsonObject, objectOr } from "@/lib/json/value";
import { chat } from "@/lib/llm/dialects/chat/chat";
import { messages } from "@/lib/llm/dialects/messages/messages";
import { textOr } from "@/lib/llm/dialects/reading";
import { type ModelFailure, toFailure } from "@/lib/llm/failure";
import { ModelTurn, TRACE_HEADER } from "@/lib/llm/turn/turn";
import type { Provider } from "@/lib/models/providers";
import type { ModelDetails } from "@/lib/records/model-details";
import type { Step } from "./events";
import { type Sitting, traceOf } from "./sitting";

/** One turn of the model, through the same guards, rules and records as an application's. */
export async function askModel(
  sitting: Sitting,
  number: number,
  provider: Provider,
  request: JsonObject,
): Promise<{ reply: JsonObject } | { failure: string }> {
  const { context, signal, tell } = sitting;
  const step: Step = { number, kind: "model", name: `${provider.name}/${request.model}`, status: "running" };
  tell({ step });

  const text = stringifyJson(request);
  const turn = new ModelTurn(context, await sitting.caller(), {
    dialect: provider.api === "anthropic" ? messages : chat,
    provider: provider.name,
    // A copy, since the guards write into it.
    body: parseStored<JsonObject>(text),
    bytes: Buffer.byteLength(text),
    header: () => undefined,
    connection: { left: signal },
  });
  const answer = await turn.run().then(
    (reply) => ({ reply }),
    (error) => ({ failure: describe(toFailure(context, error)) }),
  );

  const { step: traced, records } = await traceOf(sitting, turn.headers[TRACE_HEADER] as string);
  const model: ModelDetails = Object.assign({}, ...records.map((record) => record.model));
  tell({ step: { ...step, ...traced, notes: notesOn(model) } });
  return answer;
}

/** A provider's own error has been guarded too, and says best what to change. */
function describe({ code, message, body }: ModelFailure): string {
  return `${code}: ${textOr(objectOr(body?.error).message) || message}`;
}

function notesOn({ input, output = {}, asksForReasoning }: ModelDetails): string[] {
  const sum = (counts: Record<string, number> = {}) => Object.values(counts).reduce((a, b) => a + b, 0);
  const counts: [number | undefined, string, string][] = [
    [sum(input?.masked), "value", "hidden from the provider"],
    [output.restored, "value", "of yours restored"],
    [sum(output.masked), "value", "masked in the reply"],
    [output.reasoningBlocks, "block", "of reasoning removed"],
    [output.promptRuns, "passage", "of the system prompt cut"],
  ];
  return [
    ...counts.flatMap(([count, noun, what]) => (count ? `${counted(count, noun)} ${what}` : [])),
    ...(input?.planted ? ["The newest text reads as instructions"] : []),
    ...(asksForReasoning ? ["The system prompt asks for visible reasoning"] : []),
  ];
}
