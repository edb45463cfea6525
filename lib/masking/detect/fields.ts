import type { DataType } from "../data-types";

/** What a table or a key is about. An organisation has a phone and an address, yet its name is no person's. */
export type Subject = "person" | "thing" | "organisation";

/** What a field says about a bare `name` beside it. These are bits, so that a row's evidence is one number. */
export const Evidence = { none: 0, person: 1, maybePerson: 2, thing: 4, numberedKey: 8 } as const;

/** What the name of a field or a column says about its values. */
export interface Meaning {
  type?: DataType;
  /** The name is also used for other things, so the value must clearly look like the type. */
  isWeak?: boolean;
  /** `name` and its kin, which are a person's only if something else says so. */
  isBareName?: boolean;
  /** What the values are if they are not personal, however much they look it. */
  harmless?: "identifier" | "version" | "label";
  subject?: Subject;
  /** Its part in a pair such as `{ name: "DB_PASSWORD", value: … }`. */
  inPair?: "label" | "value";
  evidence: number;
}

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;
/** English words must be whole. Korean writes a compound without a break, so its words need only end the name. */
const ending = (english: string, korean = "(?!)") =>
  new RegExp(`(?:(?:^|_)${anyOf(english)}(?:e?s)?|${anyOf(korean)})$`);
const exactly = (words: string) => new RegExp(`^${anyOf(words)}s?$`);

const PEOPLE = `customer cust client user member employee emp staff person people persons contact patient student teacher
  instructor professor doctor physician nurse author owner manager assignee reporter requester recipient sender receiver
  buyer seller guest passenger driver applicant candidate lead subscriber attendee participant holder cardholder
  accountholder beneficiary payee payer tenant resident spouse guardian mother father reviewer approver committer
  creator signer rep salesperson worker volunteer donor visitor borrower colleague friend supervisor personnel
  watcher organi[sz]er invitee follower caller next_of_kin`;
const PEOPLE_IN_KOREAN = `고객 회원 사용자 직원 사원 임직원 담당자 환자 학생 작성자 수령인 수취인 수신자 발신자 주문자 구매자
  신청자 예금주 대표자 보호자 가입자 계약자 지원자 받는분 받는사람 보내는분 보내는사람 소유자 예약자
  입금자 송금인 요청자 문의자 접수자 상담원 승인자 결재자 참석자 수강생 임차인 임대인`;
const THINGS = `file folder directory dir path repo repository branch tag label product item sku track song album artist band
  playlist genre media_?type category project package module library dependency table column field schema database index
  tool function method class service app application host server cluster bucket queue topic channel workflow job step
  plan model device brand course book movie film game event city country region state language template role asset
  attachment document page feature metric resource variable parameter milestone sprint component`;
const THINGS_IN_KOREAN = "파일 폴더 상품 제품 품목 프로젝트 서비스 메뉴 도서 과목 앨범 테이블 카테고리";
const ORGANISATIONS = `company companie organi[sz]ation org business store shop vendor supplier merchant bank school
  university hospital hotel restaurant department warehouse airline airport publisher`;

const SUBJECTS: [Subject, RegExp][] = [
  ["person", ending(PEOPLE, PEOPLE_IN_KOREAN)],
  ["organisation", ending(ORGANISATIONS, "회사 업체 기관 부서 매장 지점 은행 학교 병원 거래처")],
  [
    "thing",
    ending(`${THINGS} categorie repositorie directorie dependencie citie countrie`, THINGS_IN_KOREAN),
  ],
];

/** The first that matches decides. */
const TYPES: [DataType, RegExp][] = [
  [
    "secret",
    ending(
      `[a-z]*password passwd pswd passphrase passcode pass_?hash password_(?:hash|digest) secret client_?secret api_?key
       (?:secret|private|signing|encryption|master)_?key secret_access_key cvv cvc card_pin pin_code
       (?:access|refresh|auth|api|bearer|session|bot|id|oauth|reset|private)_?token`,
      "비밀번호 비번 패스워드 암호 비밀키 인증키",
    ),
  ],
  ["email", ending("[a-z]*e_?mail(?:_?addr(?:ess)?)? mail(?:_?addr(?:ess)?)?", "메일 메일주소 전자우편")],
  ["ip_address", ending("ip(?:_?v)?(?:_?addr(?:ess)?)? remote_?addr(?:ess)?", "아이피 ip_?주소")],
  [
    "phone",
    ending(
      `(?:[a-z]*phone|tel|telefono?|mbl|mobile|cell|fax|whatsapp|hp)(?:_?(?:number|num|no))? msisdn contact_?(?:number|no)`,
      "전화 전화번호 연락처 휴대폰 휴대폰번호 핸드폰 핸드폰번호 폰번호 팩스 팩스번호",
    ),
  ],
  ["card", ending("(?:card|cc)_?(?:number|num|no) (?:credit|debit)_?card pan", "카드번호")],
  ["iban", ending("iban(?:_?(?:number|code))?")],
  [
    "bank_account",
    ending("bank_?(?:account|acct) actno (?:bank_?)?(?:account|acct)_?(?:number|num|no)", "계좌 계좌번호"),
  ],
  ["ssn", ending("ssn social_?security(?:_?(?:number|no))? national_?id(?:_?number)? tax_?id")],
  [
    "resident_number",
    ending(
      "rrno? jumin(?:_?no)? (?:resident|alien|foreigner)_?(?:registration_?)?(?:number|no|id)",
      "주민번호 주민등록번호 외국인등록번호 외국인번호",
    ),
  ],
  ["passport", ending("passport(?:_?(?:number|num|no|id))?", "여권 여권번호")],
  [
    "licence",
    ending(
      "driv(?:er_?s?|ing)_?licen[cs]e(?:_?(?:number|no|id))? (?:licen[cs]e|dl)_?(?:number|num|no)",
      "면허 면허번호",
    ),
  ],
  [
    "birth_date",
    ending(
      "dob d_o_b brdt birth birth_?(?:date|day|dt) date_?of_?birth born(?:_on|_at)?",
      "생년월일 생일 출생일",
    ),
  ],
  [
    "address",
    ending(
      "(?:billing|shipping|home|street|postal|mailing)?addr(?:ess)?(?:_?(?:line|detail))? street(?:_?(?:name|line))?",
      "주소 주소지 배송지 거주지",
    ),
  ],
  [
    "name",
    ending(
      `(?:first|last|middle|given|family|maiden|sur|fore|real|legal|birth|f|l)_?name name_(?:first|last|given|family)
       ${anyOf(PEOPLE.replace(/ user /, " "))}_?(?:full_?)?(?:name|nm) (?:billing|shipping|ship)_?name name_on_card (?:user|mbr)_nm`,
      `성명 성함 실명 ${anyOf(PEOPLE_IN_KOREAN)}_?(?:명|이름)`,
    ),
  ],
];

const WEAK_TYPES: [DataType, RegExp][] = [
  ["secret", ending("token pwd pw authorization cookie credential access_?key")],
  [
    "name",
    ending(
      `${PEOPLE} user_?name full_?name (?:created|updated|modified|approved|signed)_by`,
      PEOPLE_IN_KOREAN,
    ),
  ],
];

const BARE_NAME = exactly("name nm display_?name full_?name nick_?name 이름");
/** These end like a sensitive name, and are not one. */
const LOOK_ALIKE = new RegExp(
  `^${anyOf("is has use show hide enable allow require verify")}_|` +
    ending(`(?:page|next|prev|previous|continuation|sync|cursor|pagination|progress|resume|idempotency|change)_?token
      (?:mac|web|url|site|server|listen|bind|host|memory|base|contract|wallet|cell|network)_addr(?:ess)?`)
      .source,
);
const IDENTIFIER = ending(
  `id uuid guid sku sha hash checksum etag timestamp ts at time date amount total price cost balance count quantity size
   isbn ean (?:order|invoice|tracking|serial|ticket|reference)_(?:number|no)`,
  "주문번호 송장번호 금액 가격 수량 일시",
);
const VERSION = ending("version ver release build revision firmware", "버전");
const LABEL = ending(
  `${anyOf(`${THINGS} ${ORGANISATIONS} team group`)}_?(?:name|title) artist composer album track genre brand city state country company`,
  `${anyOf(THINGS_IN_KOREAN)}_?(?:명|이름) 회사명 부서명`,
);
const OF_A_THING =
  exactly(`path size sku price unit_price version mime_?type sha extension stock default_branch
  description composer milliseconds data_type is_directory uri 가격 재고`);
const OF_A_PERSON = exactly(
  "age gender sex salary hire_date job_title login user_?name avatar(?:_url)? 나이 성별 직급",
);
/** A phone beside a name is that person's. A `customer_phone` beside it is somebody else's. */
const OWN_DETAIL =
  /^(?:(?:home|work|mobile|primary|personal|contact|first|last|birth|date_of|street|e)_)?[^_]+(?:_(?:number|no|address))?$/;
const QUALIFIER =
  /(?:_(?:value|text|raw|str|list|info|data|table|tbl|master|primary|formatted|normali[sz]ed|c|en|ko|kr|kor|eng|정보|목록))+$|(?:정보|목록)$/;
const PAIR_LABEL = /^(?:(?:field|attribute|parameter|meta)_?)?(?:name|key|label|type|title|field|system)$/i;
const PAIR_VALUE = /^(?:(?:field|attribute|parameter|meta|string)_?)?values?$/i;
const LONGEST_NAME = 80;

/** `billingAddress2`, `BILLING-ADDRESS` and `Billing address (home)` all give `billing_address`. */
function wordsIn(name: string): string {
  const words = name
    .replace(/(?<=\S) ?\([^()]*\)$/, (note, index) =>
      name[index] === " " || /[가-힣]/.test(name) ? "" : note,
    )
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$&_")
    .toLowerCase()
    .match(/\p{L}+/gu);
  return (words?.join("_") ?? "").replace(/(?<=[가-힣])_(?=[가-힣])/g, "").replace(QUALIFIER, "");
}

function firstMatch<Kind>(table: [Kind, RegExp][], words: string): Kind | undefined {
  return table.find(([, pattern]) => pattern.test(words))?.[0];
}

export function meaningOf(name: string): Meaning {
  const meaning = meaningAlone(name);
  if (PAIR_LABEL.test(name)) meaning.inPair = "label";
  else if (PAIR_VALUE.test(name)) meaning.inPair = "value";
  return meaning;
}

function meaningAlone(name: string): Meaning {
  if (/^\d+$/.test(name)) return { evidence: Evidence.numberedKey };
  const words = name.length > LONGEST_NAME ? "" : wordsIn(name);
  if (BARE_NAME.test(words)) return { isBareName: true, isWeak: /full/.test(words), evidence: Evidence.none };
  if (LOOK_ALIKE.test(words)) return { evidence: Evidence.none };

  const type = firstMatch(TYPES, words);
  if (type) {
    const isOwn = type !== "secret" && type !== "ip_address" && OWN_DETAIL.test(words);
    const evidence = type === "address" ? Evidence.maybePerson : Evidence.person;
    return {
      type,
      subject: type === "secret" ? undefined : "person",
      evidence: isOwn ? evidence : Evidence.none,
    };
  }
  const weakType = firstMatch(WEAK_TYPES, words);
  return {
    type: weakType,
    isWeak: weakType !== undefined,
    harmless: weakType ? undefined : harmlessKind(words),
    subject: firstMatch(SUBJECTS, words),
    evidence: evidenceIn(words),
  };
}

function harmlessKind(words: string): Meaning["harmless"] {
  if (VERSION.test(words)) return "version";
  if (IDENTIFIER.test(words)) return "identifier";
  return LABEL.test(words) ? "label" : undefined;
}

function evidenceIn(words: string): number {
  if (OF_A_PERSON.test(words)) return Evidence.person;
  if (OF_A_THING.test(words)) return Evidence.thing;
  const owner = /^(.+?)_?(?:id|no|번호)$/.exec(words)?.[1];
  const subject = owner && firstMatch(SUBJECTS, owner);
  if (!subject) return Evidence.none;
  return subject === "person" ? Evidence.maybePerson : Evidence.thing;
}

const WHOLE_VALUE = "value text full formatted raw display number home work mobile primary";
const PARTS: Partial<Record<DataType, RegExp>> = {
  name: exactly("first last middle given family full formatted value text"),
  address: exactly(`${WHOLE_VALUE} line detail road building house unit apartment suite`),
  birth_date: exactly(`${WHOLE_VALUE} date day month`),
};
/** DynamoDB, Firestore and Notion wrap each value, and pandas keys a column's values by their row. */
const WRAPPED_VALUE = /^(?:[SN]|SS|stringValue|rich_text|plain_text|content|\d{1,7})$/;
const ANY_PART = exactly(`${WHOLE_VALUE} national international e`);

/** Whether a member of a sensitive field holds its value or a part of it, as `first` does in `name: { first }`. */
export function isPartOf(type: DataType, member: string): boolean {
  return WRAPPED_VALUE.test(member) || (PARTS[type] ?? ANY_PART).test(wordsIn(member.slice(0, LONGEST_NAME)));
}
