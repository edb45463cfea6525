import { setImmediate as yieldToCalls } from "node:timers/promises";
import { conflict, haveLikeVerbs } from "./intent";
import { type Need, readNeed } from "./need";
import { Postings } from "./postings";
import { type Fields, type Profile, readTool, type Searchable } from "./profile";
import { type Signals, scoreOf } from "./signals";
import { stemOf } from "./terms";

export interface Hit {
  /** Its place among the tools that were indexed. */
  position: number;
  score: number;
  signals: Signals;
  /** The share of the need's words that it has, counting those that no tool has. */
  wordsMet: number;
}

/** How much of a need one tool has. */
interface Match {
  position: number;
  text: number;
  coverage: number;
  words: number;
  isOnTopic: boolean;
}

/** The tools that meet the need's words best are looked at closely, and the others are no hits. */
const MOST_HITS = 150;
const TOOLS_PER_TURN = 32;

/** Ranks tools by how well their words meet those of a need. */
export class ToolIndex {
  readonly #postings: Postings;
  readonly #profiles: Profile[];

  private constructor(postings: Postings, profiles: Profile[]) {
    this.#postings = postings;
    this.#profiles = profiles;
  }

  /** Lets other work run as it goes. */
  static async build(tools: Searchable[]): Promise<ToolIndex> {
    const stems = new Map<string, string>();
    const stem = (word: string) => {
      if (!stems.has(word)) stems.set(word, stemOf(word));
      return stems.get(word) as string;
    };
    const profiles: Profile[] = [];
    const texts: Fields[] = [];
    await inTurns(tools, (tool) => {
      const { profile, fields } = readTool(tool, stem);
      profiles.push(profile);
      texts.push(fields);
    });

    const postings = new Postings(texts);
    await inTurns(texts, (fields, position) => postings.add(position, fields));
    return new ToolIndex(postings, profiles);
  }

  /** The best first. A tool that shares only a general word with the need is no hit, unless that is its whole name. */
  search(sentence: string): Hit[] {
    const need = readNeed(sentence, this.#postings);
    const { matches, bySource, whole } = this.#match(need);

    return matches
      .filter(({ isOnTopic }) => isOnTopic)
      .sort((a, b) => b.text - a.text || a.position - b.position)
      .slice(0, MOST_HITS)
      .map(({ position, text, coverage, words }) => {
        const { source, sourceTerms, name, opening, intent } = this.#profileAt(position);
        const signals = {
          text: text / whole,
          coverage: coverage / whole,
          sourceText: (bySource.get(source) ?? 0) / whole,
          name: shareMet(need, name, () => 1),
          opening: shareMet(need, opening, this.#rarityOf),
          sourceName: shareMet(need, sourceTerms, this.#rarityOf),
          likeVerb: Number(haveLikeVerbs(need.intent, intent)),
          conflict: Number(conflict(need.intent, intent)),
          otherNumber: Number(need.intent.isPlural !== intent.isPlural),
        };
        return { position, score: scoreOf(signals), signals, wordsMet: words / need.concepts.length };
      })
      .sort((a, b) => b.score - a.score || a.position - b.position);
  }

  /** Adds up the need's words for each tool and each source. `whole` is the most that one could get. */
  #match({ concepts }: Need): { matches: Match[]; bySource: Map<string, number>; whole: number } {
    const matches = new Map<number, Match>();
    const bySource = new Map<string, number>();
    let whole = 0;

    for (const { term, wordings, isVerb, isGeneral } of concepts) {
      const strengths = this.#postings.strengthsOf(wordings);
      if (strengths.size === 0) continue;
      // Few tools say "see", yet it tells no more than "get".
      const holders = (!isVerb && this.#postings.countOf(term)) || strengths.size;
      const rarity = this.#postings.rarityOf(holders);
      whole += rarity;

      const bestOfSource = new Map<string, number>();
      for (const [position, strength] of strengths) {
        const { source, name } = this.#profileAt(position);
        const match = matches.get(position) ?? { position, text: 0, coverage: 0, words: 0, isOnTopic: false };
        match.text += rarity * strength;
        match.coverage += rarity;
        match.words += 1;
        match.isOnTopic ||= !isGeneral || (name.length === 1 && name[0] === term);
        matches.set(position, match);
        if (!isVerb) bestOfSource.set(source, Math.max(bestOfSource.get(source) ?? 0, strength));
      }
      for (const [source, best] of bestOfSource)
        bySource.set(source, (bySource.get(source) ?? 0) + rarity * best);
    }
    return { matches: [...matches.values()], bySource, whole };
  }

  #profileAt(position: number): Profile {
    return this.#profiles[position] as Profile;
  }

  readonly #rarityOf = (term: string): number => this.#postings.rarityOf(this.#postings.countOf(term));
}

/** The share of these terms that the need has a wording for. */
function shareMet({ wordings }: Need, terms: string[], weightOf: (term: string) => number): number {
  let met = 0;
  let whole = 0;
  for (const term of terms) {
    const weight = weightOf(term);
    met += weight * (wordings.get(term) ?? 0);
    whole += weight;
  }
  return whole && met / whole;
}

async function inTurns<Item>(items: Item[], work: (item: Item, index: number) => void): Promise<void> {
  for (const [index, item] of items.entries()) {
    work(item, index);
    if ((index + 1) % TOOLS_PER_TURN === 0) await yieldToCalls();
  }
}
