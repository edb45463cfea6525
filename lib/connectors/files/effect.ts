import type { Effect } from "@/lib/db/generated/enums";
import type { ProposedCall } from "../connector";

/** Creating is a write and replacing is destructive, except that editing code is ordinary work. */
export async function effectOfChange(
  { offer, content }: ProposedCall,
  replacesFile: () => Promise<boolean>,
): Promise<Effect | undefined> {
  if (offer.name !== "write" && offer.name !== "move") return undefined;
  if (offer.name === "write" && content === "code") return "write";
  return (await replacesFile()) ? "destructive" : "write";
}
