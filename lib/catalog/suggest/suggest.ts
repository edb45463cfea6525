import { asVerb, gravest, type Verb, verbsInDescription, verbsInName } from "@/lib/core/words/verbs";
import {
  DELICATE,
  findWord,
  IN_BULK,
  MONEY,
  PARTICLES,
  REPLACING_VERBS,
  wordsOf,
} from "@/lib/core/words/vocabulary";
import type { Effect } from "@/lib/db/generated/enums";
import type { JsonObject } from "@/lib/json/value";
import { signsInArguments } from "./arguments";

export interface Suggestion {
  effect: Effect;
  reason: string;
}

/**
 * What a tool seems to do, from its name, description and arguments, for an admin to confirm. Annotations play
 * no part. It says `read` only when something speaks for that and nothing against, and nothing when unsure.
 */
export function suggestEffect(name: string, definition: JsonObject): Suggestion | undefined {
  const words = wordsOf(name);
  const { description } = definition;
  const { leading, further, mayDoMore } = verbsInDescription(
    typeof description === "string" ? description : "",
  );
  const { program, selector, writing } = signsInArguments(definition.inputSchema);
  if (program) return { effect: "destructive", reason: `It runs whatever “${program}” holds` };

  const describedAsRead = leading?.sense === "reads";
  const named = verbsInName(words, describedAsRead);
  const places = new Map<Verb, string>([
    ...named.map((verb) => [verb, "Its name says"] as const),
    ...(selector?.verbs ?? []).map((verb) => [verb, `Its “${selector?.name}” can be`] as const),
    ...[leading ?? [], further].flat().map((verb) => [verb, "Its description says"] as const),
  ]);
  const verb = gravest([...places.keys()]);
  if (!verb) return undefined;

  const evidence = `${places.get(verb)} “${verb.word}”`;
  if (verb.sense !== "reads") return suggestForChange(verb, evidence, words, selector?.isOpen);

  const isAmbiguous = describedAsRead ? named.length === 0 && mayDoMore : mayEndInVerb(words);
  return writing || selector?.isOpen || isAmbiguous ? undefined : { effect: "read", reason: evidence };
}

/** `query_stop` may stop a query and `check_out` checks nothing, but whatever follows `get` is a thing. */
function mayEndInVerb(words: string[]): boolean {
  const last = words.at(-1) ?? "";
  const couldAct = PARTICLES.has(last) || (asVerb(last)?.sense ?? "reads") !== "reads";
  return couldAct && !words.includes("get");
}

function suggestForChange(verb: Verb, evidence: string, words: string[], hasOpenAction = false): Suggestion {
  const danger = findDanger(verb, words) ?? (hasOpenAction ? ", and it takes other actions too" : undefined);
  return { effect: danger === undefined ? "write" : "destructive", reason: evidence + (danger ?? "") };
}

/** The end of a reason, for a change that is more than an ordinary write. */
function findDanger({ word, sense }: Verb, words: string[]): string | undefined {
  if (sense === "pays" || findWord(words, MONEY)) return ", which may move money";
  if (sense === "runs") return ", which may do anything";
  if (sense === "destroys") return ", which may be hard to undo";
  if (findWord(words, IN_BULK)) return ", and it acts in bulk";

  const replaced = REPLACING_VERBS.has(word) && findWord(words, DELICATE);
  return replaced ? `, which may replace the ${replaced}` : undefined;
}
