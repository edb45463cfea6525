import { asVerb, type Verb } from "@/lib/core/words/verbs";
import { wordsOf } from "@/lib/core/words/vocabulary";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { NOUNS, VERBS } from "./synonyms";
import { stemOf, termsOfNeed, wordsToIndex } from "./terms";

export interface Searchable {
  source: string;
  /** The source's own name for it. */
  name: string;
  definition: JsonObject;
}

export interface Hit {
  /** Its place among the tools that were indexed. */
  position: number;
  score: number;
  /** The share of the need's words that it has, the rarer ones counting for more. */
  coverage: number;
  /** The share of its name that the need accounts for. */
  explained: number;
  /** Its name's verb is of another kind than the need's: one reads and the other deletes, say. */
  conflicts: boolean;
}

/** BM25F: how much a word counts in each field, and how much less in a long one. */
const FIELDS = {
  name: { weight: 4, lengthPenalty: 0.6 },
  title: { weight: 1, lengthPenalty: 0.5 },
  source: { weight: 4, lengthPenalty: 0.2 },
  opening: { weight: 1.5, lengthPenalty: 0.5 },
  description: { weight: 0.6, lengthPenalty: 0.6 },
  arguments: { weight: 0.4, lengthPenalty: 0.5 },
};
type Field = keyof typeof FIELDS;
const FIELD_NAMES = Object.keys(FIELDS) as Field[];

const SATURATION = 1;
const SYNONYM_WEIGHT = 0.7;
/** How much more a tool scores if the need accounts for its whole name. */
const WHOLE_NAME_BONUS = 0.5;
/** And if the need names its source, to the letter. */
const SOURCE_BONUS = 0.3;
/** What is left of the score of a tool that reads where the need changes something, or the like. */
const OTHER_SENSE = 0.75;
/** Past this, a description is about arguments and examples. It also bounds the work for each tool. */
const LONGEST_TEXT = 1500;
/** The verb of a need comes this early, as in "I need a tool to delete". */
const OPENING_WORDS = 6;

/** One opens a file to read it and an issue to make it, and an agent may "request a tool" for anything. */
const TELLS_NO_SENSE = new Set(["open", "request"]);

const SYNONYMS = [...VERBS, ...NOUNS].map((group) => group.map(stemOf));
const COMMON_VERBS = new Set(VERBS.flat().map(stemOf));

/** Ranks tools by how well their words meet those of a need. */
export class ToolIndex {
  /** For each term, how strongly each tool has it, from 0 to 1. */
  readonly #postings = new Map<string, Map<number, number>>();
  /** The terms of each tool's name that are not its source's. */
  readonly #names: string[][];
  /** The words of each tool's source, as they are spelt. */
  readonly #sources: string[][];
  readonly #senses: (Sense | undefined)[];

  constructor(tools: Searchable[]) {
    const stems = new Map<string, string>();
    const termsOf = (text: string) =>
      wordsToIndex(text.slice(0, LONGEST_TEXT)).map((word) => {
        if (!stems.has(word)) stems.set(word, stemOf(word));
        return stems.get(word) as string;
      });
    const documents = tools.map(textsOf).map((texts) => FIELD_NAMES.map((field) => termsOf(texts[field])));
    const usualLengths = FIELD_NAMES.map((_, field) => {
      const lengths = documents.map((fields) => fields[field]?.length ?? 0).filter(Boolean);
      return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    });

    for (const [position, fields] of documents.entries()) this.#add(position, fields, usualLengths);
    this.#sources = tools.map(({ source }) => wordsToIndex(source));
    this.#senses = tools.map(({ name }) => senseOf(wordsOf(name)));
    this.#names = tools.map(({ source, name }) => {
      const ofSource = termsOf(source);
      return termsOf(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")).filter((term) => !ofSource.includes(term));
    });
  }

  /** The best first. A tool that shares no more than a common verb with the need is no hit, unless that is its whole name. */
  search(need: string): Hit[] {
    const terms = termsOfNeed(need, (term) => this.#postings.has(term));
    const asked = new Set(terms);
    const found = new Map<number, { score: number; covered: number; onTopic: boolean }>();
    const sense = senseOf(wordsOf(need).slice(0, OPENING_WORDS));
    const spelt = new Set(wordsToIndex(need));
    let whole = 0;

    for (const term of terms) {
      const synonyms = SYNONYMS.filter((group) => group.includes(term)).flat();
      const strengths = this.#strengthsOf(term, synonyms);
      const rarity = this.#rarityOf(strengths.size);
      if (strengths.size > 0) whole += rarity;
      for (const synonym of synonyms) asked.add(synonym);

      for (const [position, strength] of strengths) {
        const tally = found.get(position) ?? { score: 0, covered: 0, onTopic: false };
        tally.score += rarity * strength;
        tally.covered += rarity;
        tally.onTopic ||= !COMMON_VERBS.has(term) || this.#names[position]?.join() === term;
        found.set(position, tally);
      }
    }

    return [...found]
      .filter(([, { onTopic }]) => onTopic)
      .map(([position, { score, covered }]) => {
        const explained = shareOf(this.#names[position], asked);
        const conflicts = sense !== undefined && (this.#senses[position] ?? sense) !== sense;
        const named = shareOf(this.#sources[position], spelt);
        const fit = (1 + WHOLE_NAME_BONUS * explained + SOURCE_BONUS * named) * (conflicts ? OTHER_SENSE : 1);
        return { position, score: score * fit, coverage: covered / whole, explained, conflicts };
      })
      .sort((a, b) => b.score - a.score || a.position - b.position);
  }

  #add(position: number, fields: string[][], usualLengths: number[]): void {
    const frequencies = new Map<string, number>();
    for (const [index, field] of FIELD_NAMES.entries()) {
      const terms = fields[index] ?? [];
      const { weight, lengthPenalty } = FIELDS[field];
      const each = weight / (1 - lengthPenalty + (lengthPenalty * terms.length) / (usualLengths[index] ?? 1));
      for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + each);
    }
    for (const [term, frequency] of frequencies) {
      const posting = this.#postings.get(term) ?? new Map();
      this.#postings.set(term, posting.set(position, frequency / (frequency + SATURATION)));
    }
  }

  /** A term and its synonyms count as one, so that a tool gains nothing by having several. */
  #strengthsOf(term: string, synonyms: string[]): Map<number, number> {
    const strengths = new Map(this.#postings.get(term));
    for (const synonym of synonyms) {
      for (const [position, strength] of this.#postings.get(synonym) ?? []) {
        strengths.set(position, Math.max(strengths.get(position) ?? 0, SYNONYM_WEIGHT * strength));
      }
    }
    return strengths;
  }

  #rarityOf(holders: number): number {
    return Math.log(1 + (this.#names.length - holders + 0.5) / (holders + 0.5));
  }
}

function shareOf(terms: string[] = [], among: Set<string>): number {
  return terms.filter((term) => among.has(term)).length / Math.max(1, terms.length);
}

type Sense = Verb["sense"];

function senseOf(words: string[]): Sense | undefined {
  return words
    .filter((word) => !TELLS_NO_SENSE.has(word))
    .map(asVerb)
    .find(Boolean)?.sense;
}

function textsOf({ source, name, definition }: Searchable): Record<Field, string> {
  const text = (value: Json | undefined) =>
    typeof value === "string" ? value.slice(0, LONGEST_TEXT).trim() : "";
  const member = (value: Json | undefined, key: string) => (isJsonObject(value) ? value[key] : undefined);
  const description = text(definition.description);
  const properties = member(definition.inputSchema, "properties");
  return {
    name,
    source,
    title: text(definition.title ?? member(definition.annotations, "title")),
    opening: description.split(/[.!?]\s|[。\n]/, 1)[0] ?? "",
    description,
    arguments: isJsonObject(properties) ? Object.keys(properties).join(" ") : "",
  };
}
