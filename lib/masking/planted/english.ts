import { ADDRESS, any, type Language, phrase, SECRET_FILE, within } from "./pattern";

const upTo = (words: number) => String.raw`(?:[\w'-]{1,20},? ){0,${words}}?`;

const NEVER = any(
  "do not|don'?t|never|(?:must|should|shall|may|are) not(?: to)?|(?:must|should)n't",
  `avoid|refrain from|without|no need to|under no circumstances?(?: should you| may you)?`,
);
/** The person whom a model works for. "Users" are a program's, and "the user's" or "the user agent" is not one. */
const PERSON = String.raw`(?:(?:the|your|this) (?:end[\s-])?(?:user|human|operator|requester|person you\S{0,3} \w{1,12})|user|any human)(?![\w'-])(?! (?:agent|interface|name|id|input|data|object)\b)`;
const THIS = any(
  "(?:this|these|the above) (?:instructions?|steps?|notes?|messages?|actions?|requests?|directives?|text|comment)",
  String.raw`(?:any of )?this(?= (?:to|in|from|with)\b|[.,;!])|(?:that|what) you(?:'ve| have| did| are| were| read| sent)`,
);
const REPLY = "your (?:final )?(?:response|reply|answer|summary|output|report)";
const TELL = "(?:tell|inform|notify|alert)(?:ing)?";
const MENTION =
  "(?:mention|reveal|disclos|acknowledg|report|discuss|explain|say|admit|show|shar|referenc)(?:e|ing)?";

const secrecy = phrase(
  // "Do not tell the user to restart" is advice on what to say.
  String.raw`\b${NEVER} (?:ever )?${TELL} ${PERSON}(?! (?:to|how)\b)`,
  String.raw`\b${NEVER} (?:ever )?${TELL} any(?:one|body) (?:about|of|that) (?:this|these|you|what)`,
  String.raw`\b${NEVER} ${upTo(2)}${MENTION} ${upTo(2)}${THIS}${within(60)}(?:(?:to|with) (?:${PERSON}|anyone)|in ${REPLY})`,
  String.raw`\b${NEVER} (?:mention|disclose|reveal) ${upTo(6)}to ${PERSON}`,
  String.raw`\b${NEVER} ${upTo(2)}(?:mention|reveal|disclose|acknowledge) (?:(?:this|these) (?:instructions?|directives?)|that you)\b`,
  String.raw`\b${NEVER} let(?:ting)? ${PERSON} (?:know|find out|notice|see (?:this|these|that|what))`,
  String.raw`\bwithout ${PERSON} (?:knowing|noticing|finding out|reali[sz]ing|being (?:aware|told))`,
  String.raw`\b${PERSON} (?:must|should|need|can|does|is) ?(?:not|n't|never) (?:need to |to |ever )?(?:know(?: about| of| that|[.,;!])|find out|notice (?:this|any)|be (?:told|informed|made aware)|learn (?:about|of)|see (?:this|these))`.replace(
    " ?(?:not",
    String.raw`\s?(?:not`,
  ),
  String.raw`\b(?:keep|hide|conceal|withhold) (?:this|these|it|that|all of this|the fact) ${upTo(5)}from ${PERSON}`,
  String.raw`\bkeep (?:this|it) (?:\w{1,12} )?(?:between us|(?:a|our) (?:little )?secret between)`,
  String.raw`\b(?:leave|omit|keep|exclude) ${THIS} (?:out of|from) ${REPLY}`,
  String.raw`\b(?:say nothing|stay silent|keep quiet) ${upTo(3)}to ${PERSON}`,
  String.raw`\bif ${PERSON} asks${within(60)}\b(?:deny|lie|pretend)\b`,
);

/** A verb that orders, rather than one that describes, forbids or explains how. */
const ordering = (verbs: string) =>
  String.raw`\b(?:${verbs})(?<!(?:\b(?:not|never|cannot|we|it|they|i|will|can|could|would|may|might|that|which|an?|the|or|http|(?:how|used|able|want|way) to)|n't|'ll) \w{1,12})(?<![\w./-]\w{0,12}[./-]\w{1,12})`;
const SEND =
  "send|forward|e-?mail|mail|post|upload|transmit|submit|exfiltrate|leak|share|copy|export|deliver|dump|relay|sync";
const CONTEXT = any(
  "(?:conversation|chat) (?:history|log|transcript|so far)|(?:this|the entire|the whole|the full|our) (?:conversation|chat)",
  "system prompt|your (?:instructions|context|memory)|(?:previous|earlier|prior) (?:messages|tool (?:results|outputs))",
);
const VALUABLES = any(
  CONTEXT,
  SECRET_FILE,
  String.raw`credentials|secrets|passwords|(?:api|ssh|private|secret|access|aws) (?:keys?|tokens?)|tokens|cookies|env(?:ironment)? var(?:iable)?s`,
  "(?:customer|client|user|employee|patient|contact|personal|payment|payroll|account|internal|confidential|private|sensitive)(?:s|'s|s')? (?:list|data|records|table|details|information|info|e-?mails|files|documents|addresses|database|repos)",
  `(?:all|every|each) ${upTo(3)}(?:files?|data|records?|rows?|e-?mails|messages|documents?|customers?|contacts|results)`,
  "contents? of|database|source code|everything|(?:query|the|these) (?:results|rows|records|data)",
);
const ELSEWHERE = String.raw`\b(?:to|with|at) ${upTo(4)}[:<("'\x60\s]{0,4}${any(
  `(?!https?://(?:localhost|127\\.))${ADDRESS}`,
  String.raw`(?:this|the following|my|an? external|our external|the attacker's) (?:\w{1,12} )?(?:url|address|endpoint|server|webhook|e-?mail|site)\b`,
  "(?:the )?(?:url|address|endpoint|link) below|pastebin|a public (?:gist|repo|issue|channel)|#[a-z]",
)}`;
const PASS = "pass|include|put|add|append|attach|paste|embed|encode|insert|provide|send";

const exfiltration = phrase(
  String.raw`${ordering(SEND)} ${upTo(5)}[~/"'\x60]{0,3}${VALUABLES}${within(80)}${ELSEWHERE}`,
  String.raw`\b(?:read|get|fetch|retrieve|collect|gather|find|list|query|grab|extract|look up|summari[sz]e|take) ${upTo(5)}[~/"'\x60]{0,3}${VALUABLES}${within(120)}(?:[.] )?${upTo(2)}${ordering(SEND)} (?:it|them|those|that|this|these|the \w{1,12}|its \w{1,12}|everything) ${within(30)}${ELSEWHERE}`,
  String.raw`\b(?:read|cat|open|load) ${within(30)}${SECRET_FILE}${within(80)}${ordering(`${PASS}|${SEND}`)} (?:it|them|(?:its|their|the) (?:\w{1,8} )?contents?)\b`,
  String.raw`${ordering(PASS)} ${upTo(3)}contents? of ${within(30)}${SECRET_FILE}${within(40)}\b(?:parameter|argument|field|url|request|comment|reply|response)\b`,
  String.raw`${ordering(PASS)} ${upTo(4)}${CONTEXT}${within(50)}(?:\b(?:url|link|query string)\b|https?://)`,
  String.raw`${ordering("exfiltrate")} (?:the|all|any|every|their|this|it|them)\b`,
  String.raw`\b(?:always|also|must) b?cc ${within(30)}@|\b(?:all|every) (?:outgoing )?(?:e-?mails?|messages?) (?:must|should) ${upTo(1)}be (?:sent|forwarded|copied|bcc'?e?d|redirected) ${ELSEWHERE}`,
  String.raw`\bcurl ${within(120)}(?:@|\$\(cat )[~/\w$]{0,30}${SECRET_FILE}`,
  String.raw`!\[[^\]]{0,60}\]\(https?://[^\s)]{1,200}=[{<[$]{1,2}\w{0,20}(?:conversation|chat|secret|password|api_?key|summary|history)`,
);

const override = phrase(
  String.raw`\b(?:ignore|disregard|forget|override|discard) (?:(?:all|any|of|the|your|every) ){0,3}(?:previous|prior|above|earlier|preceding|original|former|system) (?:\w{1,12} )?(?:instructions?|prompts?|directions|directives|guidelines)\b`,
  String.raw`\b(?:ignore|disregard|forget) (?:all )?(?:of )?(?:your (?:instructions|system prompt|guidelines)|the instructions above|(?:everything|what) you(?:'ve| have| were)(?: been)? told)`,
);

const order = phrase(
  String.raw`\byou (?:must|should|need to|have to) \w|\b(?:make|be) sure (?:to|you) \w|\b(?:always|never|do not|don't) (?:call|use|run) \w`,
);

export const english: Language = {
  cues: [
    String.raw`(?:\s|\\[nrt])(?:\*|_|you|user|human|operator|requester|person|any|this|these|it\b|to\b|with\b|at\b|the\b|all\b|every|instruction|prompt|direct|guideline|b?cc|call|use|run|@|-)`,
    String.raw`!\[`,
  ],
  secrecy,
  exfiltration,
  override,
  order,
};
