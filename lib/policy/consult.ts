import { type Dispatcher, request } from "undici";
import { systemCodeOf } from "@/lib/connectors/faults";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json } from "@/lib/json/value";
import type { RuleInput } from "./cel";
import type { OutsideAnswer } from "./evaluate";
import { RuleFailure, toFailure } from "./failure";
import type { Rule } from "./rule";

const DEFAULT_TIMEOUT_MS = 2000;
const LONGEST_ANSWER_BYTES = 64 * 1024;
/** It cannot say which arguments to mask. */
const OUTSIDE_VERDICTS = ["deny", "hold", "warn", "allow"] as const;

/** Asks a decision point that speaks OPA's data API. Never rejects: anything but a clear answer is a failure. */
export async function consult(point: NonNullable<Rule["consult"]>, input: RuleInput): Promise<OutsideAnswer> {
  const signal = AbortSignal.timeout(point.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  try {
    const response = await request(point.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(point.token && { authorization: `Bearer ${point.token}` }),
      },
      body: stringifyJson({ input: { ...input, now: new Date(input.now) } }),
      signal,
    });
    return toAnswer(await readResult(response));
  } catch (error) {
    if (error instanceof RuleFailure) return { failure: toFailure(error) };
    const cause = signal.aborted ? "time-out" : systemCodeOf(error);
    return {
      failure: {
        code: signal.aborted ? "timeout" : "no_answer",
        message: `The decision point gave no usable answer (${cause}).`,
      },
    };
  }
}

async function readResult({ statusCode, body }: Dispatcher.ResponseData): Promise<Json | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LONGEST_ANSWER_BYTES)
      throw new RuleFailure("too_large", "The decision point's answer is too large.");
    chunks.push(chunk);
  }
  if (statusCode !== 200)
    throw new RuleFailure(`http_${statusCode}`, `The decision point answered HTTP ${statusCode}.`);
  const answer = parseJson(Buffer.concat(chunks).toString());
  return isJsonObject(answer) ? answer.result : undefined;
}

/** Throws a `RuleFailure` for a result that says nothing clear. */
export function toAnswer(result: Json | undefined): OutsideAnswer {
  const { allow, verdict: named } = isJsonObject(result) ? result : { allow: result, verdict: undefined };
  if (allow === false) return { objects: true };
  if (allow === true && named === undefined) return { objects: false };

  const verdict = OUTSIDE_VERDICTS.find((candidate) => candidate === named);
  if (verdict) return { verdict };
  throw new RuleFailure(
    "undefined",
    "The decision point's result is not true, false, { allow } or { verdict }.",
  );
}
