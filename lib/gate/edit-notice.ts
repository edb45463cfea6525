import { maskedView } from "@/lib/approvals/shown";
import type { Context } from "@/lib/context";
import { isSameJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import { memberOf } from "@/lib/json/value";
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

  const values = stringifyJson(maskedView(context)(Object.fromEntries(changed)));
  const cut = values.length > MOST_QUOTED ? ` (the first ${MOST_QUOTED} of ${values.length} characters)` : "";
  return [
    "ARGUMENTS_EDITED: A person changed this call before approving it.",
    ...(changed.length > 0
      ? [`They set ${values.slice(0, MOST_QUOTED).replace(/\p{Surrogate}$/u, "")}${cut}.`]
      : []),
    ...(removed.length > 0 ? [`They removed ${removed.join(", ")}.`] : []),
  ].join(" ");
}
