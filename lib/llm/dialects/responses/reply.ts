import { randomUUID } from "node:crypto";
import { mapTexts } from "@/lib/flow/texts";
import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import type { Draft, ReplyGuard, ToolCall, Usage } from "../dialect";
import { guardUnknown, guardValue, spellsOut } from "../guarding";
import { numberIn, objectsIn, textOr } from "../reading";
import { callOf } from "./calls";
import { NOTICE_ID } from "./request";

/** An item that asks the application to act or consent, in a way that the gate has no means to judge. */
const UNJUDGED = /^(?!tool_search_call$).*_(?:call|request)$/;

/** A response's own members that hold no text, or repeat the request's settings. */
const ENVELOPE_KEYS = new Set([
  ...["id", "object", "model", "status", "output", "usage", "incomplete_details", "service_tier"],
  ...["reasoning", "text", "tools", "tool_choice", "truncation", "conversation", "previous_response_id"],
  "metadata",
]);

export function guardWhole(reply: JsonObject, guard: ReplyGuard): Draft[] | undefined {
  if (!Array.isArray(reply.output)) return undefined;
  const output = objectsIn(reply.output).flatMap((item) => guardItem(item, guard) ?? []);
  Object.assign(guardEnvelope(reply, guard), { output });
  return [draftOf(reply)];
}

/** A response repeats the request's instructions, and some servers repeat its text or all of its raw messages. */
export function guardEnvelope(response: JsonObject, guard: ReplyGuard): JsonObject {
  if (response.instructions) response.instructions = null;
  for (const key of ["output_text", "input_messages", "output_messages"]) delete response[key];
  // It comes back with the pseudonyms that it went with.
  if (response.metadata) response.metadata = mapTexts(response.metadata, guard.text);
  guardUnknown(response, ENVELOPE_KEYS, guard);
  response.output = [];
  return response;
}

export const textKeyOf = ({ type }: JsonObject) => (type === "refusal" ? "refusal" : "text");

/** Undefined for an item that is left out. `released` has the texts of a message's parts that are guarded already. */
export function guardItem(
  item: JsonObject,
  guard: ReplyGuard,
  released?: (part: number) => string | undefined,
): JsonObject | undefined {
  if (callOf(item)) return item;
  if (item.type === "reasoning") return guardReasoning(item, guard);
  if (item.type !== "message") return UNJUDGED.test(textOr(item.type)) ? undefined : guardValue(item, guard);

  const { content, ...rest } = item;
  const parts = objectsIn(content).map((part, index) => guardPart(part, guard, released?.(index)));
  return { ...guardValue(rest, guard), content: parts };
}

function guardPart(part: JsonObject, guard: ReplyGuard, released: string | undefined): JsonObject {
  if (isReasoningPart(part)) {
    guard.sawReasoning();
    return { type: "output_text", text: "", annotations: [] };
  }
  const key = textKeyOf(part);
  const { [key]: written, logprobs, ...rest } = part;
  const text = released ?? guard[key === "text" ? "answer" : "text"](textOr(written));
  const guarded = { ...guardValue(rest, guard), [key]: text };
  return logprobs ? { ...guarded, logprobs: spellsOut(logprobs, text) ? logprobs : [] } : guarded;
}

export const isReasoningPart = ({ type }: JsonObject) => /reasoning|summary/.test(textOr(type));

/** The provider's own encrypted form passes as it is. Reasoning in the clear is sealed in its place. */
function guardReasoning(item: JsonObject, guard: ReplyGuard): JsonObject {
  const { content, summary, encrypted_content = null } = item;
  const isInClear = objectsIn(content).length > 0;
  if (isInClear || objectsIn(summary).length > 0) guard.sawReasoning();

  const kept = Object.entries(item).filter(([key]) =>
    ["type", "id", "status", "encrypted_content"].includes(key),
  );
  const guarded = { ...Object.fromEntries(kept), summary: [] };
  return isInClear
    ? { ...guarded, encrypted_content: guard.seal({ content: content ?? [], encrypted_content }) }
    : guarded;
}

/** Of a response whose items are guarded. */
export function draftOf(response: JsonObject): Draft {
  const items = objectsIn(response.output);
  const messages = items.filter(({ type }) => type === "message");
  const parts = messages.flatMap(({ content }) => objectsIn(content));
  const texts = parts.filter(({ type }) => type !== "refusal");
  const calls = new Map<ToolCall, JsonObject>();
  for (const item of items) {
    const call = callOf(item);
    if (call) calls.set(call, item);
  }

  return {
    answer: texts.map(({ text }) => textOr(text)).join(""),
    reword(answer) {
      const last = texts.at(-1);
      if (last?.logprobs && last.text !== answer) last.logprobs = [];
      if (last) last.text = answer;
      // The official client parses each text as JSON, an empty one too.
      const isKept = (part: JsonObject) => part.type === "refusal" || (part === last && answer !== "");
      for (const message of messages) message.content = objectsIn(message.content).filter(isKept);
      response.output = items.filter((item) => item.type !== "message" || objectsIn(item.content).length > 0);
    },
    calls: [...calls.keys()],
    refused: parts.some(({ type }) => type === "refusal"),
    withhold(withheld, notice, asRefusal) {
      const left = [...calls].filter(([call]) => !withheld.includes(call)).map(([, item]) => item);
      const others = objectsIn(response.output).filter((item) => !callOf(item));
      response.output = [...others, noticeItem(notice, asRefusal), ...left];
    },
    standIn: (call, notice) => resultItem(calls.get(call) ?? {}, notice),
  };
}

function noticeItem(text: string, asRefusal: boolean): JsonObject {
  const part: JsonObject = asRefusal
    ? { type: "refusal", refusal: text }
    : { type: "output_text", text, annotations: [] };
  const id = NOTICE_ID + randomUUID().replaceAll("-", "");
  return { type: "message", id, role: "assistant", status: "completed", content: [part] };
}

function resultItem({ type, call_id = null }: JsonObject, notice: string): JsonObject {
  const item = { type: `${type}_output`, call_id, output: notice };
  if (type === "apply_patch_call") return { ...item, status: "failed" };
  if (type !== "shell_call") return item;
  return { ...item, output: [{ stdout: "", stderr: notice, outcome: { type: "exit", exit_code: 1 } }] };
}

export function usageOf({ usage }: JsonObject): Usage | undefined {
  if (!isJsonObject(usage)) return undefined;
  return {
    input: numberIn(usage.input_tokens) ?? 0,
    output: numberIn(usage.output_tokens) ?? 0,
    cached: numberIn(objectOr(usage.input_tokens_details).cached_tokens),
  };
}
