import type { Keys } from "@/lib/crypto/keys";
import { pseudonymOf } from "@/lib/flow/pseudonyms";
import { mapTexts } from "@/lib/flow/texts";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { finishInTurns } from "@/lib/masking/engine/steps";
import { findPseudonyms } from "@/lib/masking/masks";
import { defuse } from "@/lib/masking/planted/defuse";
import type { Finding } from "@/lib/masking/planted/finding";
import { type MaskOptions, maskingValue } from "@/lib/masking/result";
import { addCounts, type Counts } from "./counts";
import type { KnownValues, Value } from "./known-values";

/**
 * `arguments` are those of a tool call in the history, and `tool` is its result. `gate` is the result of a tool that
 * the gate ran: it is masked too, but not defused, since the gate's own codes in it would pass for forgeries.
 */
export type Role = "system" | "user" | "assistant" | "arguments" | "tool" | "gate";

export interface Given {
  role: Role;
  text: string;
  /** If it parses, it is guarded value by value, whatever its escapes, and so stays valid. */
  isJson: boolean;
}

export interface GuardedText {
  /** Undefined if the text goes as it is. */
  shown: string | undefined;
  values: Value[];
  /** The pseudonyms that it already held. */
  pseudonyms: string[];
  counts: Counts;
  findings: Finding[];
  blockedBy: string | undefined;
  /** Since when all its values are known to be in the run's memory. */
  storedAt?: number;
}

export interface Guarding extends Pick<MaskOptions, "content" | "profile" | "keeps"> {
  keys: Keys;
  /** From earlier in the conversation. */
  known: KnownValues;
}

/** What the provider gets for one text. It depends on nothing but the arguments. */
export async function guardText({ role, text, isJson }: Given, guarding: Guarding): Promise<GuardedText> {
  const { keys, known, content, profile, keeps } = guarding;
  const values = new Map<string, Value>();
  const counts: Counts = {};
  const use = (value: Value) => values.set(value.raw, value) && value.pseudonym;

  const json = isJson ? tryParseJson(text) : undefined;
  const original = json === undefined ? text : json;
  let shown = original;
  let findings: Finding[] = [];
  const isFromModel = role === "assistant" || role === "arguments";
  if (isFromModel) {
    // Before detection, which might take a restored value together with the word beside it.
    shown = hideRestored(original, known, (value) => {
      addCounts(counts, { [value.type]: 1 });
      return use(value);
    });
  } else if (role === "user" || role === "tool") {
    const defused = await defuse(original, content);
    shown = defused.value;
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
  const spell = json === undefined ? String : stringifyJson;
  return {
    shown: masked.result === original ? undefined : spell(masked.result),
    values: [...values.values()],
    pseudonyms: findPseudonyms(text).map(({ pseudonym }) => pseudonym),
    counts,
    findings,
    blockedBy: masked.blockedBy,
  };
}

/** The same value, if it holds none. */
function hideRestored(json: Json, known: KnownValues, hide: (value: Value) => string): Json {
  if (!known.index) return json;
  let isChanged = false;
  const hidden = mapTexts(json, (string) => {
    const replaced = known.replaceIn(string, hide);
    isChanged ||= replaced !== string;
    return replaced;
  });
  return isChanged ? hidden : json;
}

/** Users may tell their agent anything, and a coding agent's host writes its own markup into their turns. */
function asUsers(finding: Finding, content: MaskOptions["content"]): Finding {
  const isNotTheirs = finding.kind === "hidden" || (finding.kind === "markup" && content !== "code");
  return isNotTheirs ? finding : { ...finding, tightens: false };
}
