import { ahead, anyOf, eachMatch, endOf, FOUND, isAt } from "../patterns";

const KOREAN_BANKS = "국민 신한 우리 하나 기업 씨티 제일 산업 부산 대구 광주 전북 경남";

/** The words that say what a nearby number is. `other` names the numbers that are nobody's personal data. */
const CUE_WORDS = {
  phone: String.raw`phones? \btel\b \bph\b mobile \bmob\b \bcell\b \bfax \bcall(?:ed|ing)?\b \bdial\b \btext~(?:me|us) \bsms whatsapp
    \breach(?:ed)?\b contact hotline landline voicemail \bring\b (?:my|his|her|your|our)~number \b(?:office|desk|home|work)(?=:)
    t[eé]l[eé]fono? 전화 연락처? 휴대폰 핸드폰 팩스 문자 직통 유선`,
  card: String.raw`cards?(?![a-z]) \bcc(?:n|\b) \bvisa\b \bamex maestro \bjcb diners credit debit \bpan\b 카드`,
  bank_account: String.raw`account[~_-]?(?:number|num|no\b|#) bank(?:[~_-]?account)? \bacct \ba/c checking(?:~account)?
    savings(?:~account)? routing sort~code kontonummer 계좌 통장 은행 뱅크 농협 수협 신협 우체국 금고 입금처? 송금
    ${anyOf(KOREAN_BANKS)}(?![가-힣])`,
  ssn: String.raw`ssn\b social[~_-]?security \bss# \bitin\b taxpayer`,
  resident_number: String.raw`주민(?:등록)? 외국인(?:등록)? 거소 \brrn resident(?:[~_-]?registration)?`,
  other: String.raw`order invoice tracking shipment parcel ticket reference \bref\b serial \bsku isbn \bean\b \bupc\b imei
    (?<![a-z])ids?\b transaction receipt confirmation version build \bpart\b timestamp amount total balance price
    coupon voucher 주문 송장 접수 예약 승인 거래 사업자(?:등록)? 법인(?:등록)? 상품 제품 일련 문서 관리 계약 증권 사건 코드 사번 학번 금액 쿠폰`,
};

export type CueKind = keyof typeof CUE_WORDS;

export interface Cue {
  kind: CueKind;
  /** Nothing but punctuation and words such as "number is" stand between the cue and the number. */
  direct: boolean;
}

const KINDS = Object.keys(CUE_WORDS) as CueKind[];
const CUE = new RegExp(KINDS.map((kind) => `(${anyOf(CUE_WORDS[kind])})`).join("|"), "gi");
const FILLER = anyOf("numbers? num nr no is was are at on to me us him her them my or 번호 는 은 가 이 로");
const ONLY_FILLER = ahead(`(?:[^a-z\\d가-힣${FOUND}]|${FILLER}){0,16}$`, "i");
/** Stricter, since it keeps a number in the clear: "ask about your order on 555-0132" labels no order. */
const ONLY_LABEL_END = ahead(`(?:[ "'*#:=_-]|${anyOf("number num no[.]? is 번호 는 은")}){0,12}$`, "i");
const REACH = 48;

/** The nearest cue before a position. */
export function cueBefore(text: string, position: number): Cue | undefined {
  const window = text.slice(Math.max(0, position - REACH), position);
  if (!/[A-Za-z가-힣]/.test(window)) return undefined;
  let nearest: RegExpExecArray | undefined;
  eachMatch(CUE, window, (match) => {
    nearest = match;
  });
  const kind = KINDS.find((_, index) => nearest?.[index + 1]);
  const gap = kind === "other" ? ONLY_LABEL_END : ONLY_FILLER;
  return nearest && kind && { kind, direct: isAt(gap, window, endOf(nearest)) };
}

export function isInKorean(text: string, position: number): boolean {
  return /[가-힣]/.test(text.slice(Math.max(0, position - REACH), position + REACH));
}
