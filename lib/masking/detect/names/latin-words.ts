import { words } from "../patterns";
import { fold, latinLists } from "./lists";

/** What is known about one capitalised word. */
export interface Word {
  start: number;
  end: number;
  initial: boolean;
  /** Such as "van" or "de", between the parts of a name. */
  particle: boolean;
  given: boolean;
  englishGiven: boolean;
  /** A given name that, even alone, is seldom anything else. */
  plainlyGiven: boolean;
  family: boolean;
  plainlyFamily: boolean;
  /** An East Asian family name, which is often written before the given name. */
  comesFirst: boolean;
  /** An ordinary English word, which may be a name as well. */
  common: boolean;
  /** Known as a place, a product or a time, and perhaps as a name too. */
  thing: boolean;
  /** Makes the words before it the name of a company, a place or a product. */
  endsThing: boolean;
  /** Does the same to the words after it. */
  startsThing: boolean;
}

export const PARTICLES = "van von der den de del della da das dos di du la le ter ten bin ibn al el";

const PARTICLE_SET = new Set(words(PARTICLES));

const ENDS_THING = new Set(
  words(`inc llc llp ltd limited corp corporation co company gmbh plc group holdings partners associates sons
    bank capital insurance industries systems solutions technologies labs software services consulting media
    motors airlines airways foundation institute university college school academy hospital clinic center centre
    museum library theatre theater hotel restaurant cafe store market cathedral stadium arena airport
    station street avenue road boulevard drive square plaza bridge tower building county city island islands
    valley beach bay river falls springs heights harbor harbour mountains orchestra band quartet trio ensemble
    award prize act effect algorithm cup edition collection series pro plus mini ultra server sdk api
    cloud studio studios code framework engine project license`),
);

const STARTS_THING = new Set(
  words(
    "san santa santo sao saint st fort ft port lake mount mt cape los las north south east west hotel rio",
  ),
);

const ALSO_THINGS = new Set(
  words(`ada alexa apollo athena aurora bert cassandra claude django dart elm ember hugo jasmine jenkins kafka
    lincoln linux lua mac maven ford mercedes nova pascal phoenix ruby siri swift tesla travis watson gatsby jade
    adelaide alexandria asia austin berlin boston brooklyn carolina chelsea cleveland dakota dallas denver
    devon florence geneva georgia houston india kent london madison milan montana orlando paris
    salvador savannah sofia sydney victoria vienna virginia washington york
    january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday jan feb mar apr jun jul aug sep oct nov dec`),
);

/** Everyday words of offices and software that the packages' lists lack. */
const WORKING_WORDS = new Set(
  words(`account copyright admin agent alpha amazon android angular api app apple array async auto azure babel beta browser
    buffer cache chrome client colleague config contributor core css customer dashboard data database default demo
    deploy desktop dev docker edge editor element email error event explorer facebook false feature file filter
    firefox folks format git github global google guest guide home html http id image index info input intel issue
    item java javascript jira json key label linkedin list local login madam max media member menu meta method
    microsoft min mobile mode model module mozilla native network node none null object office option oracle output
    owner package parser partner patient plugin premium preview prime private process product profile project promise
    python query react recipient regards release report request response review role root router runtime safari
    sales schema script search section sender server service session setup slack source staff standard status
    string support system table target task team template terminal test text theme title token tool type
    typescript ubuntu valid credentials layout serif unknown update url user value vector version video visa visual web widget windows
    alert amount approval auction balance budget calendar checkout complete connector coupon credit currency cycle deadline
    detail discount duplicate duration estimate expense history interval inventory invoice limit marker overdue overview
    period policy priority quota receipt refund reminder resolved schedule spam summary threshold timeout timer total
    tracer transfer trial unpaid unread usage warranty`),
);

/** Ordinary words that, with a capital and another name beside them, are mostly people. */
const MOSTLY_GIVEN = new Set(
  words(
    "bob bill mark jack frank grace carol pat sue rob nick ray don tom robin holly heather amber ivy penny guy",
  ),
);
const WORDS_AS_FAMILY = new Set(
  words(
    "park gates banks wells woods waters fields rivers stone hall hill bell fox bush hunt reed rice lane moon song",
  ),
);

/** The packages list these in their own scripts only. */
const EAST_ASIAN_FAMILY = new Set(
  words(`kim choi jung jeong kang cho yoon jang lim hwang kwon seo ahn yoo li wang zhang liu chen yang huang zhao wu zhou xu zhu
    guo lin nguyen tran pham hoang huynh phan vu dang bui sato suzuki takahashi tanaka watanabe ito yamamoto nakamura
    kobayashi kato yoshida yamada sasaki yamaguchi matsumoto inoue kimura hayashi shimizu`),
);

const FAMILY_ENDING =
  /.{3}(?:sson|sen|ov|ova|eva|ev|sk[iya]|cki|[vc]ic|wicz|escu|enko|poulos|nen|dottir|stein|berg|mann|strom|qvist|ez)$|^(?:mc|o['’])../;
/** Such as "Min-jun". */
const ROMANISED_SYLLABLES =
  /^(?:(?:ch|sh|[bdghjkmnstwy])?[wy]?(?:ae|eo|eu|ee|oo|ou|[aeiou])(?:ng|[kmn])?(?:-|$)){2}$/;
const PATRONYMIC = /(?:s[eo]n|ova?|eva?|sk[iya]|[vc]ic|wicz|escu|enko|poulos|dottir|ez)$/;
const WORD_ENDING =
  /..(?:tions?|sions?|ments?|ness|ity|ities|ings?|able|ible|ology|ware|ized|ated|ical|ous|ful|less)$/;

export function isCommonWord(written: string): boolean {
  const word = written.toLowerCase();
  return latinLists().commonWords.has(word) && !MOSTLY_GIVEN.has(word);
}

export function isPlace(written: string): boolean {
  return latinLists().places.has(fold(written));
}

export function describeWord(written: string, start: number): Word {
  const lists = latinLists();
  const word = fold(written);
  const parts = word.includes("-") ? word.split("-") : [word];
  const initial = written.length === 1 || written[1] === ".";
  const given = MOSTLY_GIVEN.has(word) || parts.every((part) => lists.given.has(part));
  const englishGiven = lists.englishGiven.has(word);
  const comesFirst = EAST_ASIAN_FAMILY.has(word);
  const family =
    comesFirst ||
    WORDS_AS_FAMILY.has(word) ||
    parts.some((part) => lists.family.has(part)) ||
    FAMILY_ENDING.test(word);
  const isKoreanGiven = ROMANISED_SYLLABLES.test(word);
  const mostlyGiven = MOSTLY_GIVEN.has(word);
  const common =
    !initial &&
    !mostlyGiven &&
    !isKoreanGiven &&
    parts.some((part) => isCommon(part, lists.commonWords, given || family));
  const thing = lists.places.has(word) || ALSO_THINGS.has(word);
  return {
    start,
    end: start + written.length,
    initial,
    particle: PARTICLE_SET.has(written),
    given,
    englishGiven,
    plainlyGiven: given && !mostlyGiven && !common && !thing && word.length >= (englishGiven ? 3 : 5),
    family,
    plainlyFamily: family && !common && !thing && word.length >= 6 && PATRONYMIC.test(word),
    comesFirst,
    common,
    thing,
    endsThing: ENDS_THING.has(word),
    startsThing: STARTS_THING.has(word),
  };
}

/** An inflected word counts as common too, unless it is a listed name, as "Williams" is. */
function isCommon(word: string, commonWords: Set<string>, isName: boolean): boolean {
  const isListed = (form: string) => commonWords.has(form) || WORKING_WORDS.has(form);
  if (isListed(word)) return true;
  if (isName) return false;
  const stem = word.replace(/(?:s|ed|ly|er|ers)$/, "");
  return WORD_ENDING.test(word) || (stem !== word && (isListed(stem) || isListed(`${stem}e`)));
}
