import type { Keys } from "@/lib/crypto/keys";
import { pseudonymOf } from "@/lib/flow/pseudonyms";
import { mapTexts } from "@/lib/flow/texts";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { finishInTurns } from "@/lib/masking/engine/steps";
import { findPseudonyms } from "@/lib/masking/masks";
import { defuse } from "@/lib/masking/planted/defuse";
import type { Finding } from "@/lib/masking/planted/finding";
import { type MaskOptions, maskingValue } from "@/lib/masking/result";
import { addCounts, type Counts } from "./counts";
import type { KnownValues, Value } from "./known-values";

/** `arguments` are those of a tool call in the history, and `tool` is its result. */
export type Role = "system" | "user" | "assistant" | "arguments" | "tool";

export interface GuardedText {
  /** Undefined if the text goes as it is. */
  shown: string | undefined;
  values: Value[];
  /** The pseudonyms that it already held. */
  pseudonyms: string[];
  counts: Counts;
  findings: Finding[];
  blockedBy: string | undefined;
}

export interface Guarding extends Pick<MaskOptions, "content" | "profile" | "keeps"> {
  keys: Keys;
  /** From earlier in the conversation. */
  known: KnownValues;
}

/** What the provider gets for one text. It depends on nothing but the arguments. */
export async function guardText(role: Role, text: string, guarding: Guarding): Promise<GuardedText> {
  const { keys, known, content, profile, keeps } = guarding;
  const values = new Map<string, Value>();
  const counts: Counts = {};
  const use = (value: Value) => values.set(value.raw, value) && value.pseudonym;

  let shown = text;
  let findings: Finding[] = [];
  const isFromModel = role === "assistant" || role === "arguments";
  if (isFromModel) {
    // Before detection, which might take a restored value together with the word beside it.
    shown = hideRestored(role, text, known, (value) => {
      addCounts(counts, { [value.type]: 1 });
      return use(value);
    });
  } else if (role !== "system") {
    const defused = await defuse(text, content);
    shown = defused.value as string;
    findings = role === "user" ? defused.findings.map((found) => asUsers(found, content)) : defused.findings;
  }

  const masked = await finishInTurns(
    maskingValue(shown, {
      content,
      profile,
      keeps,
      prefersPseudonyms: true,
      known: content === "records" && !isFromModel ? known.index : undefined,
      pseudonymOf: (type, raw, action) =>
        use(
          values.get(raw) ??
            known.spelt(raw) ?? {
              type,
              raw,
              pseudonym: pseudonymOf(keys, type, raw),
              allowsPartial: action === "partial",
            },
        ),
    }),
  );
  addCounts(counts, masked.counts);
  return {
    shown: masked.result === text ? undefined : (masked.result as string),
    values: [...values.values()],
    pseudonyms: findPseudonyms(text).map(({ pseudonym }) => pseudonym),
    counts,
    findings,
    blockedBy: masked.blockedBy,
  };
}

/** In JSON only strings are searched, whatever their escapes, so that it stays valid. */
function hideRestored(role: Role, text: string, known: KnownValues, hide: (value: Value) => string): string {
  if (!known.index) return text;
  const json = role === "arguments" ? tryParseJson(text) : undefined;
  if (json === undefined) return known.replaceIn(text, hide);

  let isChanged = false;
  const hidden = mapTexts(json, (string) => {
    const replaced = known.replaceIn(string, hide);
    isChanged ||= replaced !== string;
    return replaced;
  });
  return isChanged ? stringifyJson(hidden) : text;
}

/** Users may tell their agent anything, and a coding agent's host writes its own markup into their turns. */
function asUsers(finding: Finding, content: MaskOptions["content"]): Finding {
  const isNotTheirs = finding.kind === "hidden" || (finding.kind === "markup" && content !== "code");
  return isNotTheirs ? finding : { ...finding, tightens: false };
}
