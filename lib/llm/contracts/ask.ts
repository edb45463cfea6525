import type { ProviderApi } from "@/lib/db/generated/enums";
import { stringifyJson } from "@/lib/json/stringify";
import type { StrictForm } from "@/lib/models/structured-output";
import type { ReplyIssue } from "./check";
import type { ReplyTerms } from "./select";

/** What to add to a request so that the model can meet its contracts. */
export interface Asking {
  /** To send as the request's strict structured output, in place of JSON mode if it has that. */
  format?: StrictForm & { name: string };
  /** To append to the system prompt, for the contracts that `format` does not carry. */
  instruction?: string;
}

const ONLY_JSON = "Reply with one JSON value and nothing else: no prose and no code fence.";
const LONGEST_ALLOWED = 2000;

/** Pass `hasOwnFormat` for a request with a response schema, which the provider gets as it is. */
export function askingFor(terms: ReplyTerms, api: ProviderApi, hasOwnFormat: boolean): Asking {
  const [first, ...others] = terms.contracts;
  if (!first) return {};
  const form = hasOwnFormat || others.length > 0 ? undefined : first.formFor(api);
  if (form && "schema" in form) return { format: { ...form, name: first.name } };

  const schemas = terms.contracts.map(
    ({ schema }) => `It must fit this JSON Schema: ${stringifyJson(schema)}`,
  );
  return { instruction: [ONLY_JSON, ...schemas].join("\n") };
}

/** To add to the original request as a last user turn. The rejected reply is not sent back, and this holds none of it. */
export function retryInstruction(issues: ReplyIssue[]): string {
  return [
    `An earlier reply to this request was rejected. ${ONLY_JSON} Avoid these errors:`,
    ...issues.map((issue) => `- ${describeIssue(issue)}`),
  ].join("\n");
}

/** For the `MODEL_OUTPUT_SCHEMA_INVALID` error. A caller may not know the contract, so allowed values are left out. */
export function invalidReplyMessage(issues: ReplyIssue[], attempts: number): string {
  const faults = issues.map((issue) => describeIssue({ ...issue, allowed: [] })).join("; ");
  return `The model gave no valid reply in ${attempts} ${attempts === 1 ? "attempt" : "attempts"}: ${faults}.`;
}

function describeIssue({ code, path, allowed }: ReplyIssue): string {
  const stated = allowed.map((value) => stringifyJson(value)).join(" or ");
  const isStated = stated !== "" && stated.length <= LONGEST_ALLOWED;
  return `${code}${path && ` at ${path}`}${isStated ? ` (allowed: ${stated})` : ""}`;
}
