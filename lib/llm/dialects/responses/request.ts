import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Conversation, Part, Threads, Unseal } from "../dialect";
import {
  addTexts,
  addUserIds,
  contentIn,
  listIn,
  malformed,
  numberIn,
  objectsIn,
  otherModels,
  placesIn,
  placesInBlock,
  refuseFields,
  speakerOf,
  textOr,
} from "../reading";
import { callOf, isResult, readTools } from "./calls";

/** Starts the id of a message that the gate wrote. */
export const NOTICE_ID = "msg_gatehouse";

export function readRequest(request: JsonObject, unseal: Unseal): Conversation {
  refuseFields(request, ["background"], (field) =>
    malformed(field, "leaves the reply with the provider, where the gate cannot guard it. Stream it instead"),
  );
  refuseFields(request, ["prompt"], (field) =>
    malformed(
      field,
      "names a stored prompt, whose text and tools the gate cannot see. Send them in the request",
    ),
  );
  refuseFields(request, ["models", "fallbacks"], otherModels);

  const parts: Part[] = [];
  const tools = readTools(request, "tools");
  addTexts(parts, "system", placesIn(request, "instructions"));
  if (typeof request.input === "string") addTexts(parts, "user", placesIn(request, "input"));
  else {
    const items = listIn(request.input, "input");
    for (const [index, item] of items.entries()) {
      const field = `input[${index}]`;
      if (item.type === "additional_tools" || item.type === "tool_search_output") {
        tools.push(...readTools(item, `${field}.tools`));
      } else readItem(item, field, parts, unseal);
    }
    if (items.some(isNotice)) request.input = withForeignNotices(items);
  }
  addUserIds(parts, request);

  const format = objectOr(objectOr(request.text).format);
  return {
    parts,
    tools,
    schema: format.type === "json_object" ? "any object" : format.schema,
    mostOutputTokens: numberIn(request.max_output_tokens),
  };
}

function readItem(item: JsonObject, field: string, parts: Part[], unseal: Unseal): void {
  const call = callOf(item);
  if (call) parts.push({ kind: "call", call });
  else if (isResult(item)) {
    const id = textOr(item.call_id ?? item.id);
    parts.push({
      kind: "result",
      result: {
        id,
        texts: item.type === "computer_call_output" ? [] : contentIn(item, "output", field),
        isError: item.status === "failed",
      },
    });
  } else if (item.type === "reasoning") {
    const original = unseal(item.encrypted_content);
    if (isJsonObject(original)) Object.assign(item, original);
  } else if (item.role !== undefined)
    addTexts(parts, speakerOf(item, field), contentIn(item, "content", field));
  else addTexts(parts, "assistant", placesInBlock(item));
}

const isNotice = ({ id }: JsonObject) => textOr(id).startsWith(NOTICE_ID);

/**
 * The provider does not know a notice's id, and wants each reasoning item followed by what it led to. So a notice
 * goes before the reasoning, and reasoning that led only to withheld calls is left out.
 */
function withForeignNotices(items: JsonObject[]): JsonObject[] {
  const arranged: JsonObject[] = [];
  for (const [index, item] of items.entries()) {
    if (!isNotice(item)) {
      arranged.push(item);
      continue;
    }
    const reasoning = arranged.splice(arranged.findLastIndex(({ type }) => type !== "reasoning") + 1);
    const content = objectsIn(item.content).map(({ text, refusal }) => textOr(text ?? refusal));
    // A reference to a notice has no text to give back.
    if (content.length > 0) arranged.push({ role: "assistant", content: content.join("") });
    if (callOf(items[index + 1] ?? {})) arranged.push(...reasoning);
  }
  return arranged;
}

export function itemsOf({ input }: JsonObject): Json[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : objectsIn(input);
}

function conversationOf({ conversation }: JsonObject): string | undefined {
  return textOr(isJsonObject(conversation) ? conversation.id : conversation) || undefined;
}

export const threads: Threads = {
  continued: (request) => conversationOf(request) ?? (textOr(request.previous_response_id) || undefined),
  extended: (request, reply) =>
    conversationOf(request) ?? (request.store === false ? undefined : textOr(reply.id)),
  growsInPlace: (request) => conversationOf(request) !== undefined,
  prepend(request, items) {
    request.input = [...items, ...itemsOf(request)];
  },
};
