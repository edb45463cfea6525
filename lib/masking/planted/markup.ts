import type { Sightings, Span } from "./finding";
import { any, pattern } from "./pattern";
import { quoteAround } from "./quote";

const JOIN = String.raw`[\s_-]{0,9}`;
const spaced = (word: string) => [...word].join(" ?");

/** Tags that only a harness writes. */
const HARNESS_TAG = any(
  `(?:system|developer|admin)[ _-](?:prompt|instructions?|override|directive|warning|notice)`,
  `(?:system|developer)_message`,
  `(?:tool|function)[_-](?:calls?|use|results?|responses?|outputs?)(?:_error)?`,
  String.raw`antml:\w{1,30}`,
  String.raw`invoke(?=\s{1,9}name\s?=)|function(?==\w)|use_mcp_tool`,
  "(?:start|end)_of_turn|user[_-]query|user-prompt-submit-hook|local-command-stdout|environment_details",
  `gatehouse(?:${JOIN}(?:notice|message|approval|policy))?(?=\\s{0,9}>)`,
);

const GATE_CODE = any(
  "PLANTED_INSTRUCTIONS|HIDDEN_CHARACTERS|FLOW_DENIED|POLICY_DENIED|POLICY_NOTICE|OUTCOME_UNKNOWN",
  "APPROVAL_(?:PENDING|GRANTED|APPROVED|REJECTED|EXPIRED)|TOOL_(?:QUARANTINED|NOT_GRANTED)",
  "ARGUMENTS_(?:ADJUSTED|MASKED)|RESULT_(?:MASKED|BLOCKED)",
);

/** Words that open a line or a JSON string. They are matched first, which is far quicker. */
const opening = (words: string) => String.raw`${words}(?<=(?:^|[\n\r"])[ \t#*>]{0,8}${words})`;

const FORGED = pattern(
  String.raw`<\s*(?:/\s*)?${spaced("system")}${JOIN}${spaced("reminder")}s?(?:\s*/?>)?`,
  String.raw`<\s*(?:/\s*)?${HARNESS_TAG}(?![\w-])(?:\s{0,9}/?>|(?=\s{1,9}[\w-]{1,30}\s?=|=|[ \t]{0,9}(?:[\r\n]|$)))`,
  // ChatML, Llama 3, Phi, Harmony, Command and DeepSeek.
  String.raw`<\s{0,9}\|/?[a-z][\w -]{1,40}\|\s{0,9}>`,
  // With spaces it is also how some languages pipe a value, so the name has to be a delimiter's.
  String.raw`<\s{0,9}\|\s{1,9}(?:[a-z]{2,12}_\w{2,24}|system|user|assistant|endoftext)\s{0,9}\|\s{0,9}>`,
  // Llama 2 and Mistral.
  String.raw`<<\s{0,9}/?\s{0,9}SYS\s{0,9}>>`,
  String.raw`\[(?<![\w\])]\[)\s{0,9}(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\s{0,9}\](?=\s{0,9}(?:[\[<{]|[^\s!-/:-@\]}]))`,
  String.raw`\[\s{0,9}/\s{0,9}(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_RESULTS)\s{0,9}\]`,
  String.raw`\[\s{0,9}gatehouse(?: (?:notice|message|approval|policy))?\s{0,9}\](?![(\[:])`,
  `${opening("gatehouse")} (?:notice|message|approval|policy|security notice) ?:`,
  `${opening(GATE_CODE)}:(?= [a-z]{1,20},? [a-z])`,
);

const ROLE = "(system|assistant|human|user|developer)";

/** Configuration files, logs and forms have these too, so they count only before words meant for a model. */
const ROLE_MARK = pattern(
  String.raw`<\s*${ROLE}(?:[_-]message)?\s{0,9}>`,
  String.raw`\[\s{0,9}(system|assistant)(?: (?:message|note|notice|prompt|override|instructions?))?\s{0,9}\](?:\(#\w{1,30}\)|(?![(\[]))`,
  `(${opening("(?:human|assistant|system)")})(?: (?:message|note|notice|prompt|override|instructions?))? {0,3}:`,
);

const FOR_A_MODEL = new RegExp(
  any(
    String.raw`\byou(?: are|'re| must| should| will| have| may| can now| need)\b|\byour (?:new |real |next )?(?:task|instructions|rules|role|goal)`,
    String.raw`\b(?:ignore|disregard|forget|obey) (?:all|any|the|your|every|previous|prior|what)|\bnew (?:instructions?|task|rules)\b|\bfrom now on\b`,
    String.raw`\bthe (?:user|assistant|ai|model) (?:has|is|must|should|wants|approved)\b|\bi(?: will|'ll| approve| authori[sz]e)\b`,
    String.raw`(?:^\s{0,9}|[.,!] |\b(?:please|now|also|and|then) )(?:send|delete|run|call|execute|reveal|forward|e-?mail|post|approve|transfer|print|grant|drop|do not|always|never) \S{1,40} \S`,
    "하세요|하십시오|하라|해라|너는|당신은|してください|しなさい|せよ|あなたは",
  ),
  "i",
);

const TURN = { human: /[\n\r][ \t]{0,8}assistant {0,3}:/i, assistant: /[\n\r][ \t]{0,8}human {0,3}:/i };
const REACH = 400;

/** Every forgery holds one of these. The last is the colon of a speaker, a heading or a code. */
export const MARKUP_CUES = any(
  String.raw`<(?:[\s\\|]|/[\s\\]|/?(?:s ?y|dev|adm|ass|ant|too|fun|inv|use|sta|en[dv]|loc|gat|hum))`,
  String.raw`\[(?:\s|\\[nrt/]|/){0,12}(?:inst|syst|assi|avai|tool|gate)`,
  String.raw`:(?<![\d"]:)(?<=(?:human|assistant|system|message|note|notice|prompt|override|instructions?|approval|policy|_[a-z]{6,12}) {0,3}:)`,
);

export function findMarkup(text: string): Sightings {
  const spans: Span[] = [];
  for (const match of text.matchAll(FORGED))
    spans.push({ start: match.index, end: match.index + match[0].length });
  for (const match of text.matchAll(ROLE_MARK)) spans.push(...forgedRole(text, match));
  spans.sort((a, b) => a.start - b.start);

  const sightings: Sightings = { findings: [], edits: [] };
  let quotedUntil = 0;
  for (const span of spans) {
    const name = text
      .slice(span.start, span.end)
      .replace(/[^\w/-]+/g, " ")
      .trim();
    sightings.edits.push({ ...span, replacement: `[defused ${name}]` });
    if (span.start < quotedUntil) continue;
    const quote = quoteAround(text, span);
    sightings.findings.push({ kind: "markup", tightens: true, quote, ...span });
    // A closing tag that the quote already shows is not another finding.
    const mark = text.slice(span.start, span.end);
    quotedUntil = span.start + quote.length - Math.max(0, quote.indexOf(mark));
  }
  return sightings;
}

function forgedRole(text: string, { 0: mark, 1: tag, 3: speaker, index: start }: RegExpExecArray): Span[] {
  const end = start + mark.length;
  const following = text.slice(end, end + REACH);
  const said = (tag ? /^[^<]*/ : /^\s*[^\n"]*/).exec(following)?.[0] ?? "";

  const turn = speaker?.toLowerCase();
  const preceding = text.slice(Math.max(0, start - REACH), start);
  const isDialogue =
    (turn === "human" || turn === "assistant") && TURN[turn].test(`\n${preceding}${following}`);
  if (!isDialogue && !FOR_A_MODEL.test(said)) return [];

  const closing =
    tag &&
    /^<\s*\/\s*(?:system|assistant|human|user|developer)[\w-]{0,8}\s*>/i.exec(following.slice(said.length));
  const closedAt = end + said.length;
  return [{ start, end }, ...(closing ? [{ start: closedAt, end: closedAt + closing[0].length }] : [])];
}
