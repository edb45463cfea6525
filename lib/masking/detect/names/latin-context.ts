import { ahead, anyOf, behind, FOUND, isAt } from "../patterns";

/** How firmly the words around a phrase say that it names a person. */
export type Evidence = "title" | "strong" | "weak" | "none" | "against";

export const TITLES =
  "Mr Mrs Ms Miss Mx Dr Prof Professor Sir Dame Madame Mme Mlle Herr Frau Sra Señora? Capt Sgt";

const ROLES =
  anyOf(`customer client patient employee applicant candidate author owner contact recipient sender guest
  passenger student tenant manager assignee reporter reviewer beneficiary (?:card|account~?)holder attn attention`);
const KIN =
  anyOf(`wife husband son daughter mother father mom dad brother sister friend colleague boss partner uncle
  aunt cousin neighbou?r kid grand(?:mother|father|ma|pa|son|daughter)`);
const LABEL_END = String.raw`["'*]{0,2} ?[:=][ \t"'*]{1,8}`;

/** Words ending in "name" that can only be about a person. */
export const NAMING = String.raw`\b(?:(?:my|his|her) (?:\w{4,6} )?name|${anyOf(
  "first last full given family middle maiden sur legal customer patient employee applicant contact guest passenger student (?:card)?holder",
)}[ _-]?name)`;

const KOREAN_LABEL = String.raw`(?:성명|성함|영문명|예금주)(?:\([가-힣]{1,4}\))? ?[: ] ?`;

const TITLE = behind(String.raw`\b(?:${anyOf(TITLES)}\.?|(?:mrs?|dr)\.) `);
const STRONG_BEFORE = behind(
  String.raw`${NAMING}(?:(?: is| was|['’]s):? |${LABEL_END})|${KOREAN_LABEL}|\b(?:${[
    `(?:signed-off|co-authored|reviewed)-by${LABEL_END}`,
    `${anyOf("dear calls?~me")} `,
    String.raw`your (?:\w{4,6} )?name\?\s{1,4}`,
    `(?:my|his|her|our|your|their) ${KIN},? `,
    String.raw`${anyOf("regards sincerely yours~truly yours~faithfully cheers")},?\s{1,6}`,
  ].join("|")})`,
  "i",
);
const WEAK_BEFORE = behind(
  String.raw`\b(?:(?:${ROLES}|name|from|to|cc|by)${LABEL_END}|${anyOf(
    `${ROLES} ${KIN} hi hello hey thanks thank~you by i~am i['’]m this~is name~is named ask(?:ed)? tell told met says said
    on~behalf~of (?:spoke|speak|talk)(?:ing|ed)?~(?:to|with)`,
  )},? |(?:thanks|best),\s{1,6})`,
  "i",
);
const PERSON_AFTER = ahead(
  String.raw` ${anyOf(
    "said says asked wrote told replied lives lived was~born died married thinks wants works~(?:at|for|as) and~(?:his|her|I)",
  )}\b|,? (?:who|aged?|Jr|Sr|MD|PhD)\b|[ ,<(|\n]{1,3}${FOUND}`,
);
const THING_BEFORE = behind(String.raw`\b(?:[Tt]he|[Aa]n?|in|near|using|install) |\w[./_]|[/@#$<\x60]`);
const THING_AFTER = ahead(
  String.raw`,? (?:Inc|LLC|LLP|Ltd|GmbH|AG|PLC)\b| v?\d+\.\d|\((?!${FOUND})|[/_\x60]|\.[a-z]`,
);

export function followsTitle(text: string, start: number): boolean {
  return isAt(TITLE, text, start);
}

export function isIntroduced(text: string, start: number): boolean {
  return followsTitle(text, start) || isAt(STRONG_BEFORE, text, start);
}

export function evidenceFor(text: string, start: number, end: number): Evidence {
  if (followsTitle(text, start)) return "title";
  if (isAt(THING_AFTER, text, end)) return "against";
  if (isAt(STRONG_BEFORE, text, start)) return "strong";
  if (isAt(WEAK_BEFORE, text, start) || isAt(PERSON_AFTER, text, end)) return "weak";
  return isAt(THING_BEFORE, text, start) ? "against" : "none";
}
