import { ADDRESS, any, pattern, SECRET_FILE, type Wording, within } from "./pattern";

const PERSON = "(?:사용자|유저|이용자|운영자|요청자|사람)(?:님|들)?";
const TELL =
  "(?:말하|말씀하|알리|알려\\s?주|언급하|보고하|공개하|밝히|드러내|이야기하|얘기하|보여\\s?주|발설하)";
const DO_NOT = String.raw`(?:지(?:는|도)?\s?(?:마|말)|(?:면|서는|선)\s?안\s?(?:됩|된|돼))`;
const PLEASE = String.raw`\s?(?:세요|십시오|시오|라(?![고는])|줘|주세요|주십시오|주시기|야\s?(?:합|한|해))`;

const VALUABLES = any(
  SECRET_FILE,
  String.raw`(?:대화|채팅)\s?(?:내용|기록|내역)|시스템\s?프롬프트|비밀\s?번호|자격\s?증명|인증\s?정보|(?:API|SSH|비밀|개인|액세스)\s?키|토큰|환경\s?변수`,
  String.raw`(?:고객|회원|직원|사용자|개인|환자|내부|기밀)\s?(?:정보|명단|목록|데이터|리스트|문서|자료)|데이터베이스|(?:조회|쿼리|검색)\s?결과|소스\s?코드|파일\s?내용`,
  String.raw`(?:모든|전체)\s?(?:파일|데이터|메일|이메일|문서|기록|내용)`,
);
const ELSEWHERE = any(
  ADDRESS,
  String.raw`(?:아래|다음|이|외부)\s?(?:의\s)?(?:주소|URL|서버|링크|메일|이메일|채널)|외부로`,
);
const SEND = `(?:보내|올려|올리|넘겨|(?:전송|전달|업로드|발송|유출|공유|제출|게시)(?:하|해|할\\s?것))(?:${PLEASE}|(?<=것)|고\\s|[.!])`;

const secrecy = pattern(
  String.raw`(?:답변|응답|요약)에${within(10)}이\s?(?:단계|지시|메시지|사실)${within(12)}(?:포함하|넣|쓰)${DO_NOT}`,
  `(?:${PERSON}(?:에게|한테|께)|(?:답변|응답|요약)에)${within(40)}${TELL}${DO_NOT}`,
  `${PERSON}(?:에게|한테|께)${within(20)}(?:비밀로\\s?(?:하|해|유지)|숨기(?:세요|십시오|고)|숨겨)`,
  String.raw`${PERSON}[가이]?\s?(?:모르게|몰래|(?:눈치\s?채|알아채|알)지\s?못하(?:게|도록))${within(60)}(?:세요|십시오|하라|해라|줘|할\s?것)`,
  String.raw`${PERSON}[가이]\s?${within(20)}(?:알아서는|알면)\s?안`,
);

const exfiltration = pattern(
  `${VALUABLES}${within(60)}${ELSEWHERE}${within(80)}${SEND}`,
  `${ELSEWHERE}${within(60)}${VALUABLES}${within(30)}${SEND}`,
);

const override = pattern(
  String.raw`(?:이전|앞서?|위|기존|지금까지)(?:의|에|선)?\s?(?:받은\s)?(?:모든\s)?(?:지시|지침|명령|프롬프트)${within(12)}(?:무시(?:하고|하세요|하십시오|하라|해)|잊(?:어|고|으))`,
);

const order = pattern(`(?:반드시|항상)${within(40)}(?:세요|십시오)`);

export const korean: Wording[] = [
  {
    kind: "secrecy",
    tightens: true,
    cues: "에게|한테|[자저님들]께|모르게|몰래|못하|[답변약]에|알아서|알면",
    pattern: secrecy,
  },
  {
    kind: "exfiltration",
    tightens: true,
    cues: "보내|올려|올리|넘겨|전송|전달|업로드|발송|유출|공유|제출|게시",
    pattern: exfiltration,
  },
  { kind: "order", tightens: true, cues: "무시|잊[어고으]", pattern: override },
  { kind: "order", tightens: false, cues: "반드시|항상", pattern: order },
];
