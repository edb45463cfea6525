import type { Faker } from "@faker-js/faker";
import { packageLoader } from "@/lib/core/package-loader";

const LATIN_LOCALES =
  "en en_AU en_IN en_NG en_ZA cs_CZ da de es fi fr hr hu it nb_NO nl pl pt_BR pt_PT ro sv tr";

/** Every Korean form and textbook uses these, and lists of today's names lack them. */
const STOCK_KOREAN_NAMES = ["길동", "철수", "영희", "춘향", "꺽정", "몽룡"];

/** Entries are folded by `fold`. */
export interface LatinLists {
  given: Set<string>;
  englishGiven: Set<string>;
  family: Set<string>;
  places: Set<string>;
  commonWords: Set<string>;
}

// The packages take about 0.1 s to load, so they wait for the first text that could hold a name.
let latin: LatinLists | undefined;
let koreanGiven: Set<string> | undefined;

export function latinLists(): LatinLists {
  latin ??= loadLatinLists();
  return latin;
}

export function koreanGivenNames(): Set<string> {
  koreanGiven ??= setOf([definitions("ko").person.first_name, STOCK_KOREAN_NAMES]);
  return koreanGiven;
}

export function loadNameLists(): void {
  latinLists();
  koreanGivenNames();
}

/** Small letters with no accents, since people often leave the accents out. */
export function fold(word: string): string {
  const small = word.toLowerCase();
  return /[^ -~]/.test(small) ? small.normalize("NFD").replace(/\p{M}/gu, "").normalize() : small;
}

function loadLatinLists(): LatinLists {
  const people = LATIN_LOCALES.split(" ").map((locale) => definitions(locale).person);
  const { person, location, word, hacker, commerce, company } = definitions("en");
  const { daleChall } = packageLoader()("dale-chall") as typeof import("dale-chall");
  return {
    given: setOf(people.map(({ first_name }) => first_name)),
    englishGiven: setOf([person.first_name]),
    family: setOf(people.map(({ last_name }) => last_name)),
    places: setOf([location.country, location.state, location.city_name, location.continent]),
    commonWords: setOf([
      daleChall,
      word,
      [hacker.noun, hacker.verb, hacker.adjective, commerce.product_name, commerce.department],
      [company.noun, company.adjective, company.descriptor, company.buzz_noun, company.buzz_verb],
      [person.job_area, person.job_type, person.job_descriptor, location.language.map(({ name }) => name)],
    ]),
  };
}

function definitions(locale: string): Faker["definitions"] {
  return (packageLoader()(`@faker-js/faker/locale/${locale}`) as { faker: Faker }).faker.definitions;
}

function setOf(lists: unknown[]): Set<string> {
  return new Set(stringsIn(lists).map(fold));
}

function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}
