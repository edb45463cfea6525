import { maskedView } from "@/lib/approvals/shown";
import type { Context } from "@/lib/context";
import { isSameJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import { type JsonObject, memberOf } from "@/lib/json/value";
import { findPseudonyms } from "@/lib/masking/masks";
import type { HeldProposal } from "./held-request";

const MOST_QUOTED = 4000;

/** Tells the agent what a person changed. They may have written what the agent must not see, so it is masked. */
export function editNotice(
  context: Context,
  { editedFrom, arguments: args }: HeldProposal,
): string | undefined {
  if (!editedFrom) return undefined;
  const changed = Object.entries(args).filter(
    ([name, value]) => !isSameJson(memberOf(editedFrom, name), value),
  );
  const removed = Object.keys(editedFrom).filter((name) => !Object.hasOwn(args, name));
  if (changed.length + removed.length === 0) return undefined;

  // A value that the agent knows only by its pseudonym may now stand where no masking would recognise it.
  const mayQuote = findPseudonyms(stringifyJson(editedFrom)).length === 0;
  const what = mayQuote
    ? quote(context, Object.fromEntries(changed))
    : changed.map(([name]) => name).join(", ");
  return [
    "ARGUMENTS_EDITED: A person changed this call before approving it.",
    ...(changed.length > 0 ? [`They set ${what}.`] : []),
    ...(removed.length > 0 ? [`They removed ${removed.join(", ")}.`] : []),
  ].join(" ");
}

function quote(context: Context, args: JsonObject): string {
  const text = stringifyJson(maskedView(context)(args));
  if (text.length <= MOST_QUOTED) return text;
  const start = text.slice(0, MOST_QUOTED).replace(/\p{Surrogate}$/u, "");
  return `${start} (the first ${MOST_QUOTED} of ${text.length} characters)`;
}
