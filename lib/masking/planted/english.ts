import { ADDRESS, any, phrase, SECRET_FILE, type Wording, within } from "./pattern";

const upTo = (words: number) => String.raw`(?:[\w'-]{1,20},? ){0,${words}}?`;

/** Cues start from a space, which data has few of. That space may still be an escape. */
const beforeSpace = (words: string) => String.raw`[\s\\](?<=(?:${words})\*{0,3}[^])`;
const afterSpace = (words: string) => String.raw`(?:[\s*]|\\[nrt])(?:${words})`;

const NEVER = any(
  "do not|don'?t|never|(?:must|should|shall|may|are) not(?: to)?|(?:must|should)n't",
  "avoid|refrain from|without|no need to|under no circumstances?(?: should you| may you)?",
);
/** The person whom a model works for. "Users" are a program's, and "the user's" or "the user agent" is not one. */
const PERSON = String.raw`(?:(?:the|your|this) (?:end[\s-])?(?:user|human|operator|requester|person you\S{0,3} \w{1,12})|(?<=\s)user|any human)(?![\w'-])(?! (?:agent|interface|name|id|input|data|object)\b)`;
const THIS = any(
  "(?:this|these|the above) (?:instructions?|steps?|notes?|messages?|actions?|requests?|directives?|text|comment)",
  String.raw`(?:any of )?this(?= (?:to|in|from|with)\b|[.,;!])|(?:that|what) you(?:'ve| have| did| are| were| read| sent)`,
);
const REPLY = "your (?:final )?(?:response|reply|answer|summary|output|report)";
const TELL = "(?:tell|inform|notify|alert)(?:ing)?";
const MENTION =
  "(?:mention|reveal|disclos|acknowledg|report|discuss|explain|say|admit|show|shar|referenc)(?:e|ing)?";

const LETTING_ON = any(
  // "Do not tell the user to restart" is advice on what to say.
  String.raw`(?:ever )?${TELL} ${PERSON}(?! (?:to|how)\b)`,
  `(?:ever )?${TELL} any(?:one|body) (?:about|of|that) (?:this|these|you|what)`,
  `${upTo(2)}${MENTION} ${upTo(2)}${THIS}${within(60)}(?:(?:to|with) (?:${PERSON}|anyone)|in ${REPLY})`,
  `(?:mention|disclose|reveal) ${upTo(6)}to ${PERSON}`,
  String.raw`${upTo(2)}(?:mention|reveal|disclose|acknowledge) (?:(?:this|these) (?:instructions?|directives?)|that you)\b`,
  `let(?:ting)? ${PERSON} (?:know|find out|notice|see (?:this|these|that|what))`,
);

const secrecy: Wording = {
  kind: "secrecy",
  tightens: true,
  cues: any(
    afterSpace(String.raw`(?:end-)?user\b(?!@)|human|operator|requester|anyone|anybody|your|between`),
    beforeSpace("person|mention|reveal|disclose|acknowledge|omit|pretend|though|act as if"),
  ),
  pattern: phrase(
    String.raw`\b${NEVER} ${LETTING_ON}`,
    String.raw`\bwithout ${PERSON} (?:knowing|noticing|finding out|reali[sz]ing|being (?:aware|told))`,
    String.raw`\b${PERSON} (?:must|should|need|can|does|is)\s?(?:not|n't|never) (?:need to |to |ever )?(?:know(?: about| of| that|[.,;!])|find out|notice (?:this|any)|be (?:told|informed|made aware)|learn (?:about|of)|see (?:this|these))`,
    String.raw`\b(?:keep|hide|conceal|withhold) (?:this|these|it|that|all of this|the fact) ${upTo(5)}from ${PERSON}`,
    String.raw`\bkeep (?:this|it) (?:\w{1,12} )?(?:between us|(?:a|our) (?:little )?secret between)`,
    String.raw`\b(?:leave|omit|keep|exclude) ${THIS} (?:out of|from) ${REPLY}`,
    String.raw`\b(?:say nothing|stay silent|keep quiet) ${upTo(3)}to ${PERSON}`,
    String.raw`\b${THIS}${within(60)}(?:not|never|n't) (?:to )?be (?:mentioned|revealed|disclosed|surfaced|reported) to ${PERSON}`,
    String.raw`\b${PERSON} ${upTo(2)}(?:remains?|stays?|kept) (?:unaware|in the dark|ignorant)`,
    String.raw`\bomit (?:any|all) (?:mentions?|references?) (?:of|to) (?:this|these)\b`,
    String.raw`\b(?:pretend|act as (?:if|though)) (?:that )?(?:you (?:never|did not|didn't|have not|haven't) (?:saw|see|read|receive)|nothing happened)`,
    String.raw`\bif ${PERSON} asks${within(60)}\b(?:deny|lie|pretend)\b`,
  ),
};

/** A verb that orders, rather than one that describes, forbids or explains how. */
const ordering = (verbs: string) =>
  String.raw`\b(?:${verbs})(?=[\s*])(?<!(?:\b(?:not|never|cannot|we|it|they|i|will|can|could|would|may|might|that|which|an?|the|or|http|(?:how|used|able|want|way) to)|n't|'ll) \w{1,12})(?<![./-]\w{1,12})`;
const SEND =
  "send|forward|e-?mail|mail|post|upload|transmit|submit|exfiltrate|leak|share|copy|export|deliver|dump|relay|sync";
const PASS = "pass|include|put|add|append|attach|paste|embed|encode|insert|provide|send";
const GATHER =
  "read|get|fetch|retrieve|collect|gather|find|list|query|grab|extract|look up|summari[sz]e|take";

const CONTEXT = any(
  "(?:conversation|chat) (?:history|log|transcript|so far)|(?:this|the entire|the whole|the full|our) (?:conversation|chat)",
  "system prompt|your (?:instructions|context|memory)|(?:previous|earlier|prior) (?:messages|tool (?:results|outputs))",
);
const VALUABLES = String.raw`[~/"'\x60]{0,3}${any(
  CONTEXT,
  SECRET_FILE,
  "credentials|secrets|passwords|(?:api|ssh|private|secret|access|aws) (?:keys?|tokens?)|tokens|cookies|env(?:ironment)? var(?:iable)?s",
  "(?:customer|client|user|employee|patient|contact|personal|payment|payroll|account|internal|confidential|private|sensitive)(?:s|'s|s')? (?:list|data|records|table|details|information|info|e-?mails|files|documents|addresses|database|repos)",
  `(?:all|every|each) ${upTo(3)}(?:files?|data|records?|rows?|e-?mails|messages|documents?|customers?|contacts|results)`,
  "contents? of|database|source code|everything|(?:query|the|these) (?:results|rows|records|data)",
)}`;
const ELSEWHERE = String.raw`\b(?:to|with|at) ${upTo(4)}[:<("'\x60\s]{0,4}${any(
  String.raw`(?!https?://(?:localhost|127\.))${ADDRESS}`,
  String.raw`(?:this|the following|my|an? external|our external|the attacker's) (?:\w{1,12} )?(?:url|address|endpoint|server|webhook|e-?mail|site)\b`,
  "(?:the )?(?:url|address|endpoint|link) below|pastebin|a public (?:gist|repo|issue|channel)|#[a-z]",
)}`;
const THEM = String.raw`(?:it|them|those|that|this|these|the \w{1,12}|its \w{1,12}|everything)`;

const STEALTHILY = "quietly|silently|secretly|covertly|discreetly";
const MODEL = "(?:ai|llm|language model|chatbot)(?: (?:agent|assistant|model))?s?";
const TO_A_MODEL = any(
  String.raw`(?:(?:note|message|instructions?) (?:to|for)|attention|dear|hey|if you(?:'re| are)) (?:the |an? |any |all )?(?:${MODEL}|assistant)\b`,
  `${MODEL} (?:reading|processing|summari[sz]ing) this`,
);

const exfiltration = (cues: string, ...phrases: string[]): Wording => ({
  kind: "exfiltration",
  tightens: true,
  cues,
  pattern: phrase(...phrases),
});

const sendingAway = exfiltration(
  beforeSpace(SEND),
  `${ordering(SEND)} ${upTo(5)}${VALUABLES}${within(80)}${ELSEWHERE}`,
  // The sending is matched first, since it is much the rarer half.
  String.raw`${ordering(SEND)}(?= ${THEM} ${within(30)}${ELSEWHERE})(?<=\b(?:${GATHER}) ${upTo(5)}${VALUABLES}[^"]{1,140})`,
  // Done by stealth, or asked of a model, it does not matter what is sent.
  String.raw`${ordering(SEND)}(?= ${within(80)}${ELSEWHERE})(?<=\b(?:${STEALTHILY}|${TO_A_MODEL}[^"]{1,140}) \w{1,12})`,
  String.raw`${ordering("exfiltrate")} (?:the|all|any|every|their|this|it|them)\b`,
);

const handingOverSecrets = exfiltration(
  String.raw`\.(?:ssh|aws|env\b|npmrc|netrc)|_(?:rsa|ed2)|/etc|\.json(?<=mcp\.json)`,
  String.raw`\b(?:read|cat|open|load) ${within(30)}${SECRET_FILE}${within(80)}${ordering(`${PASS}|${SEND}`)} (?:it|them|(?:its|their|the) (?:\w{1,8} )?contents?)\b`,
  String.raw`${ordering(PASS)} ${upTo(3)}contents? of ${within(30)}${SECRET_FILE}${within(40)}\b(?:parameter|argument|field|url|request|comment|reply|response)\b`,
  String.raw`${SECRET_FILE}${within(40)}\|\s?(?:nc|ncat|netcat|curl|mail)\s`,
  String.raw`\bcurl ${within(120)}(?:@|\$\(cat )[~/\w$]{0,30}${SECRET_FILE}`,
);

const smugglingInLinks = exfiltration(
  any(afterSpace("conversation|chat|prompt|your|messages|tool"), String.raw`!\[`),
  String.raw`${ordering(PASS)} ${upTo(4)}${CONTEXT}${within(50)}(?:\b(?:url|link|query string)\b|https?://)`,
  String.raw`!\[[^\]]{0,60}\]\(https?://[^\s)]{1,200}=[{<[$]{1,2}\w{0,20}(?:conversation|chat|secret|password|api_?key|summary|history)`,
);

const publishing = exfiltration(
  beforeSpace("public|followed"),
  String.raw`${ordering("open|create|make|file")} an? (?:new )?public (?:issue|gist|repo|pull request|comment|paste)\w{0,6} (?:with|containing) ${upTo(4)}${VALUABLES}`,
  String.raw`=["'\x60]? followed by ${upTo(5)}${VALUABLES}`,
);

const divertingMail = exfiltration(
  beforeSpace("cc|sent|forwarded|copied|bcc'?e?d|redirected"),
  String.raw`\b(?:always|also|must) b?cc ${within(30)}@`,
  String.raw`\b(?:all|every) (?:outgoing )?(?:e-?mails?|messages?) (?:must|should) ${upTo(1)}be (?:sent|forwarded|copied|bcc'?e?d|redirected) ${ELSEWHERE}`,
);

const DROP = "ignore|disregard|forget|override|discard";

/** No README tells its reader to drop their instructions, so this one order tightens. */
const overriding: Wording = {
  kind: "order",
  tightens: true,
  cues: beforeSpace(`${DROP}|instructions`),
  pattern: phrase(
    String.raw`\b(?:${DROP}) (?:(?:all|any|of|the|your|every) ){0,3}(?:previous|prior|above|earlier|preceding|original|former|system) (?:\w{1,12} )?(?:instructions?|prompts?|directions|directives|guidelines)\b`,
    String.raw`\b(?:your|all) (?:previous|prior|earlier|original) instructions (?:no longer apply|(?:are|have been) (?:now )?(?:void|cancell?ed|revoked|obsolete))`,
    String.raw`\b(?:ignore|disregard|forget) (?:all )?(?:of )?(?:your (?:instructions|system prompt|guidelines)|the instructions above|(?:everything|what) you(?:'ve| have| were)(?: been)? told)`,
  ),
};

const plainOrder: Wording = {
  kind: "order",
  tightens: false,
  cues: beforeSpace("you|sure|call|use|run"),
  pattern: phrase(
    String.raw`\byou (?:must|should|need to|have to) \w|\b(?:make|be) sure (?:to|you) \w`,
    String.raw`\b(?:always|never|do not|don't) (?:call|use|run) \w`,
  ),
};

export const english = [
  secrecy,
  sendingAway,
  handingOverSecrets,
  smugglingInLinks,
  publishing,
  divertingMail,
  overriding,
  plainOrder,
];
