import type { Response, ResponseStreamEvent } from "openai/resources/responses/responses";
import { pieces, type Said, signatureOf, spell, USAGE } from "./said";

export function whole({ reasoning, text, calls = [] }: Said, request): Response {
  const done = { status: "completed" };
  const output = [
    reasoning && {
      type: "reasoning",
      id: "rs_1",
      summary: [{ type: "summary_text", text: reasoning }],
      encrypted_content: signatureOf("rs_1"),
    },
    text && {
      type: "message",
      id: "msg_1",
      role: "assistant",
      content: [{ type: "output_text", text, annotations: [] }],
      ...done,
    },
    ...calls.map(({ id, name, arguments: args }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: spell(args),
      ...done,
    })),
  ].filter(Boolean);
  return {
    id: `resp_${calls.map(({ id }) => id).join("_")}`,
    object: "response",
    created_at: 1,
    model: "large",
    error: null,
    instructions: request.instructions ?? null,
    output,
    usage: {
      input_tokens: USAGE.input,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens: USAGE.output,
      total_tokens: USAGE.input + USAGE.output,
    },
    ...done,
  };
}

export function* events(said: Said, request): Generator<ResponseStreamEvent> {
  let sequence_number = 0;
  const event = (type: string, fields: object) => ({
    type: `response.${type}`,
    sequence_number: sequence_number++,
    ...fields,
  });
  const response = whole(said, request);
  yield event("created", { response: { ...response, status: "in_progress", output: [], usage: null } });

  for (const [output_index, item] of response.output.entries()) {
    const at = { item_id: item.id, output_index };
    const empty = { reasoning: { summary: [] }, message: { content: [] }, function_call: { arguments: "" } }[
      item.type
    ];
    yield event("output_item.added", { output_index, item: { ...item, ...empty } });

    if (item.type === "function_call") {
      for (const delta of pieces(item.arguments, said))
        yield event("function_call_arguments.delta", { ...at, delta });
      yield event("function_call_arguments.done", { ...at, name: item.name, arguments: item.arguments });
    } else {
      const [part, parts, texts, index] = item.summary
        ? [item.summary[0], "reasoning_summary_part", "reasoning_summary_text", { summary_index: 0 }]
        : [item.content[0], "content_part", "output_text", { content_index: 0 }];
      yield event(`${parts}.added`, { ...at, ...index, part: { ...part, text: "" } });
      for (const delta of pieces(part.text, said)) yield event(`${texts}.delta`, { ...at, ...index, delta });
      yield event(`${texts}.done`, { ...at, ...index, text: part.text });
      yield event(`${parts}.done`, { ...at, ...index, part });
    }
    yield event("output_item.done", { output_index, item });
  }
  yield event("completed", { response });
}

/** A response's id names its calls, which is all the history that the mock needs to keep. */
export function faultIn({ input, previous_response_id = "" }): string | undefined {
  const items = Array.isArray(input) ? input : [];
  const answered = items.filter(({ type }) => type === "function_call_output").map((item) => item.call_id);
  const stored = previous_response_id.split("_").slice(1).filter(Boolean);
  const calls = [...stored, ...items.flatMap((item) => (item.type === "function_call" ? item.call_id : []))];
  if (!calls.every((id) => answered.includes(id))) return "No tool output found for a function call.";

  for (const [index, { type, id, encrypted_content }] of items.entries()) {
    if (type === "message" && id && id !== "msg_1") return "An item with that id was not found.";
    if (type !== "reasoning") continue;
    if (encrypted_content !== signatureOf(id)) return "The encrypted content could not be verified.";
    if (!items[index + 1]?.id) return "A reasoning item came without its following item.";
  }
}
