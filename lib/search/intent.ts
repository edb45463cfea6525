import { asVerb, type Verb } from "@/lib/core/words/verbs";
import { wordsOf } from "@/lib/core/words/vocabulary";
import { synonymsByWord, VERBS } from "./synonyms";

/** What a need asks to have done, or what a tool does. Whatever its words do not tell is undefined. */
export interface Intent {
  verb: string | undefined;
  sense: Verb["sense"] | undefined;
  /** It is about several things rather than one. */
  isPlural: boolean;
}

/** The verb of a need comes this early, as in "I need a tool to delete". */
const OPENING_WORDS = 6;

const VERBS_LIKE = synonymsByWord(VERBS);
/** These have several senses: one opens a file to read it, and an issue to make it. */
const TELLS_NO_SENSE = new Set(["open", "start", "request", "download", "call"]);
const MANY = /^(list|search|query|browse|which|all|every|several|multiple|batch|bulk|people)$/;
const PLURAL = /^(?!details$|contents$|has$|does$)..+[^isu]s$/;
/** What follows one of these is no longer the verb's object. */
const ENDS_OBJECT = /^(about|by|for|from|in|into|of|on|that|to|with)$/;

export function intentOfNeed(need: string): Intent {
  const words = wordsOf(need);
  const verb = words.slice(0, OPENING_WORDS).find(isVerb);
  const sense = verb === "which" ? "reads" : senseOf(verb);
  return { verb, sense, isPlural: isPlural(words.slice(verb ? words.indexOf(verb) : 0)) };
}

/** The name says it best. If that has no verb, the description usually opens with one. */
export function intentOfTool(name: string, description: string): Intent {
  const words = wordsOf(name);
  const [opener = ""] = wordsOf(description.slice(0, 40));
  const verb = words.find(asVerb) ?? [...words, opener, opener.replace(/s$/, "")].find(isVerb);
  return { verb, sense: senseOf(verb), isPlural: isPlural(words) || /^lists?$/.test(opener) };
}

export function haveLikeVerbs(a: Intent, b: Intent): boolean {
  if (!a.verb || !b.verb) return false;
  return a.verb === b.verb || (VERBS_LIKE.get(a.verb)?.has(b.verb) ?? false);
}

/** One reads and the other deletes, say. */
export function conflict(a: Intent, b: Intent): boolean {
  return Boolean(a.sense && b.sense) && a.sense !== b.sense && !haveLikeVerbs(a, b);
}

function isVerb(word: string): boolean {
  return VERBS_LIKE.has(word) || asVerb(word) !== undefined;
}

function senseOf(verb = ""): Intent["sense"] {
  return TELLS_NO_SENSE.has(verb) ? undefined : asVerb(verb)?.sense;
}

function isPlural(words: string[]): boolean {
  const end = words.findIndex((word, index) => index > 1 && ENDS_OBJECT.test(word));
  return words.slice(0, end < 0 ? undefined : end).some((word) => MANY.test(word) || PLURAL.test(word));
}
