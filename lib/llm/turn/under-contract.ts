import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { type Asking, askingFor, invalidReplyMessage, retryInstruction } from "../contracts/ask";
import { type CheckedReply, checkReply, type ReplyIssue } from "../contracts/check";
import type { ReplyTerms } from "../contracts/select";
import type { Draft } from "../dialects/dialect";
import { ModelFailure } from "../failure";
import type { OutputGuard } from "../guard/output";
import { ReasoningFilter } from "../guard/reasoning";
import type { Prepared } from "./prepare";
import type { TurnRequest } from "./request";
import type { ModelTrace } from "./trace";

export interface WholeReply {
  reply: JsonObject;
  drafts: Draft[];
}

/** Asks the provider for a whole reply, and passes its answers through `answer`. */
type Ask = (body: JsonObject, answer: (text: string) => string) => Promise<WholeReply>;

const MOST_REJECTIONS_KEPT = 20;
const ANY_JSON = { contracts: [] };

/** Asks until a reply meets its terms. A retry is the original request and a list of errors: never the rejected text. */
export async function askUnderContract(
  { dialect, body }: TurnRequest,
  { conversation: { schema }, output }: Prepared,
  terms: ReplyTerms,
  { trace, ask }: { trace: ModelTrace; ask: Ask },
): Promise<WholeReply> {
  const asking = askingFor(terms, dialect.api, schema !== undefined && schema !== "any object");
  if (asking.format) dialect.constrain(body, asking.format);
  if (asking.instruction) dialect.instruct(body, asking.instruction);
  // Nothing goes out before all of it is valid, so there is nothing to gain from a stream.
  if (body.stream) body.stream = false;
  delete body.stream_options;

  const contracts = [...terms.contracts.map(({ label }) => label), ...(terms.own ? ["request"] : [])];
  // There, the model would read its rejected reply.
  const mostAttempts = dialect.threads?.growsInPlace(body) ? 1 : terms.retries + 1;
  const rejections = new Set<string>();
  let issues: ReplyIssue[] = [];
  for (let attempts = 1; attempts <= mostAttempts; attempts++) {
    Object.assign(trace.model, { contracts, attempts });
    const whole = await ask(
      attempts === 1 ? body : dialect.withNote(body, retryInstruction(issues)),
      withoutPreface,
    );
    issues = whole.drafts.flatMap((draft) => enforce(draft, terms, asking, output));
    if (issues.length === 0) return whole;

    for (const { code, path } of issues) rejections.add(`${code} ${path}`.trim());
    trace.model.rejections = [...rejections].slice(0, MOST_REJECTIONS_KEPT);
  }
  // Not a status that clients retry by themselves, which would multiply the attempts.
  throw new ModelFailure(422, "MODEL_OUTPUT_SCHEMA_INVALID", invalidReplyMessage(issues, mostAttempts));
}

/** A model that reasons in its text does so before its answer, also when that is JSON. */
function withoutPreface(text: string): string {
  return new ReasoningFilter({ onlyAtStart: true }).push(text, true);
}

/** Leaves in the draft only guarded, valid JSON. A turn of tool calls or a refusal needs none, and loses any other text. */
function enforce(draft: Draft, terms: ReplyTerms, asking: Asking, output: OutputGuard): ReplyIssue[] {
  const checked = guardAndCheck(draft.answer, terms, asking, output);
  if (!checked.ok && draft.calls.length === 0 && !draft.refused) return checked.issues;
  draft.reword(checked.ok ? checked.text : "");
  return [];
}

/** What is checked is what the caller gets, with its values restored and masked. */
function guardAndCheck(
  answer: string,
  terms: ReplyTerms,
  { format }: Asking,
  output: OutputGuard,
): CheckedReply {
  const parsed = checkReply(ANY_JSON, answer);
  if (!parsed.ok) return parsed;
  const guarded = output.json(parsed.value);
  return checkReply(terms, guarded === parsed.value ? answer : stringifyJson(guarded), format);
}
