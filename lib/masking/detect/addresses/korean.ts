import type { Span } from "../../data-types";
import { ahead, anyOf, behind, eachMatch, endOf, isAt, reach, reachBack } from "../patterns";

export const PROVINCE = `${anyOf("서울 부산 대구 인천 광주 대전 울산 세종 경기 강원 충청?[남북] 전라?[남북] 경상?[남북] 제주")}(?:특별자치[시도]|특별시|광역시|시|도)?`;
const REGIONS = behind(String.raw`(?:[가-힣]{1,5}[시군구] |${PROVINCE} ){1,3}(?:[가-힣\d]{1,5}[읍면동] )?`);
const LABEL = behind(`(?:주소지?|거주지|배송지|소재지|자택)[은는]?[ :"']{1,4}`);

/** Matched from the road's or the district's last syllable, up to the building or lot number. */
const NUMBERED =
  /(?:[로길](?: ?\d{1,4}[가-힣]?번?길)? ?(?:지하 ?)?|[동리가읍면] (?:산 ?)?)\d{1,5}(?:-\d{1,4})?(?:번지)?(?![,.-]?\d)/g;
const PLACE_NAME = behind(String.raw`(?<![가-힣])[가-힣][가-힣\d.·]{0,11}`);
const COUNTER = ahead(`[%A-Za-z:~년월일시분초명개건원회차배점세만천억위등장주번]`);
/** Names that are roads by their form alone. Many other words end in 로 or 동. */
const PLAINLY_AN_ADDRESS = /[가-힣]{2}(?<!정|획|순서|예상|요청)대로 ?\d|\d번?길|번지/;

const BUILDING = String.raw`[가-힣A-Za-z\d]{0,14}(?:아파트|빌라|빌딩|타워|오피스텔|맨션|센터|하우스|타운|단지|플라자|프라자)`;
const UNIT = String.raw`(?:지하 ?)?[\dA-Z가나다라]{1,4}(?:-\d{1,4})?[동층호]`;
const DETAILS = ahead(
  String.raw`(?:,? (?:(?:[가-힣A-Za-z\d]{2,14} )?${UNIT}|${BUILDING})| ?\([가-힣\d]{1,6}[동가리](?:, ?[가-힣A-Za-z\d ]{1,20})?\)){0,6}`,
);
const FLAT = /\d{1,4}동 ?\d{1,4}호/g;
const ESTATE = behind(String.raw`(?<![가-힣])(?:[가-힣A-Za-z\d]{2,16} ){1,2}`);

export function findKoreanAddresses(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(NUMBERED, text, (match) => {
    const name = match.index - reachBack(PLACE_NAME, text, match.index);
    const numberEnd = endOf(match);
    if (name === match.index || text.startsWith("으로", match.index - 1)) return;
    if (isAt(COUNTER, text, numberEnd) && !match[0].endsWith("번지")) return;

    const start = name - reachBack(REGIONS, text, name);
    const end = numberEnd + reach(DETAILS, text, numberEnd);
    const isAddress =
      start < name ||
      /\d[호층]/.test(text.slice(numberEnd, end)) ||
      PLAINLY_AN_ADDRESS.test(text.slice(name, numberEnd)) ||
      isAt(LABEL, text, name);
    if (isAddress) spans.push({ start, end, type: "address", why: "has the form of a Korean address" });
  });
  eachMatch(FLAT, text, (match) => {
    const estate = match.index - reachBack(ESTATE, text, match.index);
    const regions = reachBack(REGIONS, text, estate);
    const start = regions > 0 ? estate - regions : match.index;
    spans.push({ start, end: endOf(match), type: "address", why: "names a block and a flat" });
  });
  return spans;
}
