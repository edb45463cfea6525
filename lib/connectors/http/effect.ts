import { asVerb, type Verb } from "@/lib/core/words/verbs";
import {
  ALSO_NOUNS,
  CONJUNCTIONS,
  FETCHING_VERBS,
  findWord,
  MONEY_MOVEMENTS,
  PREPOSITIONS,
  VIEWS,
  wordsOf,
} from "@/lib/core/words/vocabulary";
import type { Effect } from "@/lib/db/generated/enums";
import { isSafeMethod, PATH_VARIABLE } from "./route";

/** The method's effect, unless the operation's own name or the end of its path says that it does more. */
export function effectOfOperation({
  method,
  path,
  name = "",
}: {
  method: string;
  path: string;
  name?: string;
}): Effect {
  const isSafe = isSafeMethod(method);
  if (!isSafe && method !== "POST") return "destructive";

  const named = wordsOf(name);
  const segments = path.replace(/\?.*/s, "").split("/").filter(Boolean);
  const ending = wordsOf(
    segments.map((segment) => segment.replace(PATH_VARIABLE, "")).findLast(Boolean) ?? "",
  );
  if (!isSafe) {
    const phrases = [named[0] === "post" ? named.slice(1) : named, ending];
    return phrases.some(isMoreThanWrite) ? "destructive" : "write";
  }

  // `/refund/{id}` is a thing, and so is `/refund` under the name `getRefund`. `/revoke` never is.
  const namesThing = segments.at(-1)?.startsWith("{") || named.some(isLooking);
  const endingActs = namesThing
    ? ending.length === 1 && actionsIn(ending).some((verb) => isPlainVerb(verb) && verb.sense !== "writes")
    : isMoreThanRead(ending);
  return endingActs || isMoreThanRead(named) ? "destructive" : "read";
}

const isPlainVerb = ({ word }: Verb) => !ALSO_NOUNS.has(word);
const isLooking = (word: string) => asVerb(word)?.sense === "reads" || FETCHING_VERBS.has(word);

function isMoreThanRead(words: string[]): boolean {
  // Alone or last, `comment` and `report` are things.
  const mayAct = (verb: Verb) => isPlainVerb(verb) || verb.sense !== "writes" || verb.word !== words.at(-1);
  return actionsIn(words).some((verb) => !isLooking(verb.word) && mayAct(verb));
}

function isMoreThanWrite(words: string[]): boolean {
  const actions = actionsIn(words);
  if (actions.some(({ sense }) => sense === "destroys" || sense === "pays")) return true;
  if (words.some(isLooking)) return false;
  if (actions.some(({ sense }) => sense === "runs")) return true;

  // `createRefund` makes a refund, and `createRefundPolicy` makes a policy.
  const end = words.findIndex((word) => PREPOSITIONS.has(word));
  const nouns = (end < 0 ? words : words.slice(0, end)).filter(
    (word) => ALSO_NOUNS.has(word) || !asVerb(word),
  );
  return findWord(nouns.slice(-1), MONEY_MOVEMENTS) !== undefined;
}

/** The verb of each clause: its first plain verb, and a word such as `refund` if it opens the clause or ends it. */
function actionsIn(words: string[]): Verb[] {
  const clauses: string[][] = [[]];
  for (const word of words) {
    if (CONJUNCTIONS.has(word)) clauses.push([]);
    else clauses.at(-1)?.push(word);
  }

  return clauses.flatMap((clause) => {
    // To place an order is what an ordinary POST is for, so that word says nothing more.
    const verbs = clause.map((word) => (word === "order" ? undefined : asVerb(word)));
    const plain = verbs.find((verb) => verb && isPlainVerb(verb));
    if (plain) return [plain];
    if (VIEWS.has(clause.at(-1) ?? "")) return [];
    return [verbs[0], verbs.at(-1)].filter((verb) => verb !== undefined);
  });
}
