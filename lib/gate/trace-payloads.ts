import type { Keys } from "@/lib/crypto/keys";
import { someText } from "@/lib/flow/texts";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { excerptOf, isReasoningName } from "@/lib/masking/excerpt";
import type { MaskingPolicy } from "@/lib/masking/policy";
import type { Excerpt } from "@/lib/records/entry";

const EXCERPT_CHARACTERS = 4000;
/** Words that read the same however a source quotes or escapes them. */
const PLAIN_WORDS = /[\p{L}\d][\p{L}\d ]{6,31}/u;

const REPEATS_REASONING: Excerpt = {
  text: '"[left out: it repeats the reasoning in the arguments]"',
  cut: true,
};

/** What a trace shows of a payload. A model's reasoning is kept only as its length and digest. */
export function excerptForTrace(keys: Keys, masking: MaskingPolicy, payload: JsonObject): Excerpt {
  return excerptOf(payload, masking.full, EXCERPT_CHARACTERS, (reasoning) => {
    const text = typeof reasoning === "string" ? reasoning : canonicalJson(reasoning);
    return { length: text.length, digest: keys.digest("payload", text) };
  });
}

/** Most results are one text. If the agent's copy of it is fully masked, it only needs cutting. */
export function excerptOfMaskedText(result: JsonObject): Excerpt | undefined {
  const { content } = result;
  const block = Array.isArray(content) && content.length === 1 ? content[0] : undefined;
  if (!isJsonObject(block) || block.type !== "text" || typeof block.text !== "string") return undefined;
  if (Object.keys(result).length > 1 || Object.keys(block).length > 2) return undefined;

  for (let keep = EXCERPT_CHARACTERS; ; keep = Math.floor(keep * 0.8)) {
    const cut = block.text.length > keep;
    const kept = cut ? `${block.text.slice(0, keep).toWellFormed()}…` : block.text;
    const text = `{"content":[{"type":"text","text":${JSON.stringify(kept)}}]}`;
    if (text.length <= EXCERPT_CHARACTERS) return { text, cut };
  }
}

/** What stands in for a result that echoes the call's reasoning, as a tool for thinking does. */
export function reasoningEcho(args: JsonObject, result: JsonObject): Excerpt | undefined {
  const echoes = (reasoning: string) => {
    const words = PLAIN_WORDS.exec(reasoning)?.[0] ?? reasoning;
    return words !== "" && someText(result, (text) => text.includes(words));
  };
  return hasReasoning(args, echoes) ? REPEATS_REASONING : undefined;
}

function hasReasoning(value: Json, test: (reasoning: string) => boolean): boolean {
  if (Array.isArray(value)) return value.some((item) => hasReasoning(item, test));
  if (!isJsonObject(value)) return false;
  return Object.entries(value).some(([name, member]) =>
    isReasoningName(name) ? someText(member, test) : hasReasoning(member, test),
  );
}
