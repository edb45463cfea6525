import { textsIn } from "@/lib/flow/texts";
import { isJsonObject, type Json } from "@/lib/json/value";
import type { ModelRequestFacts } from "@/lib/policy/model-rules";
import type { Conversation, Part } from "../dialects/dialect";
import { textAt } from "../dialects/reading";
import type { IngressSummary } from "../guard/ingress";
import type { TurnRequest } from "./request";

/** The texts of the user's latest turn. Take them before the request is guarded. */
export function latestUserTexts(all: Part[]): string[] {
  const parts = all.filter((part) => !("isAside" in part));
  const end = parts.findLastIndex(({ kind }) => kind === "user") + 1;
  const start = parts.findLastIndex(({ kind }, position) => position < end && kind !== "user") + 1;
  return parts.slice(start, end).flatMap((part) => (part.kind === "user" ? textAt(part.place) : []));
}

/** What rules about models can know of a request. */
export function factsOf(
  { body, bytes }: TurnRequest,
  { tools, mostOutputTokens }: Conversation,
  userTexts: string[],
  { planted = [], masked = {} }: IngressSummary,
): ModelRequestFacts {
  const history = body.messages ?? body.input;
  const choices = typeof body.n === "number" ? Math.max(1, body.n) : 1;
  return {
    bytes,
    messages: Array.isArray(history) ? history.length : 1,
    stream: body.stream === true,
    tools: tools.map(({ name }) => String(name)),
    userText: userTexts.join("\n"),
    maxTokens: mostOutputTokens && mostOutputTokens * choices,
    mediaBytes: mediaBytesIn(history),
    findings: { planted, masked: Object.keys(masked) },
  };
}

const MEDIA = /^(?:input_|computer_)?(?:image(?:_url)?|audio|file|screenshot|base64)$/;

function mediaBytesIn(value: Json | undefined): number {
  const members = isJsonObject(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  if (!isJsonObject(value) || !MEDIA.test(String(value.type))) {
    return members.reduce<number>((sum, member) => sum + mediaBytesIn(member), 0);
  }
  return textsIn(value).values.reduce((sum, text) => sum + text.length, 0);
}
