import { SECOND } from "@/lib/core/clock";
import type { ConnectionHost, ProposedCall, SourceCall } from "../connector";
import { systemCodeOf } from "../faults";
import { noPreview, PREVIEW_SECONDS, type Preview } from "../preview";
import type { Operation } from "./operation";
import { previewChange } from "./preview";
import { FileChanged, FileRefusal } from "./refusal";
import type { Root } from "./root";
import { digestOf, isChange, statesOf } from "./state";

/** The state of a path that is refused. The call may run only if it will be refused again. */
const REFUSED = "refused";

export async function previewCall(
  root: Root,
  { clock }: ConnectionHost,
  call: ProposedCall,
): Promise<Preview> {
  if (!isChange(call.offer.name)) return noPreview("It only reads.");
  const giveUp = new AbortController();
  const cancelTimer = clock.after(PREVIEW_SECONDS * SECOND, () => giveUp.abort());
  try {
    return previewChange(call, await statesOf({ root, signal: giveUp.signal }, call));
  } catch (error) {
    if (error instanceof FileRefusal) return { ...noPreview(error.message), guard: { state: REFUSED } };
    return noPreview(`The path could not be examined (${systemCodeOf(error)}).`);
  } finally {
    cancelTimer();
  }
}

/** Throws unless the call's paths are as its preview found them. */
export async function requireUnchanged(
  scope: Pick<Operation, "root" | "signal">,
  call: SourceCall,
): Promise<void> {
  const state = await statesOf(scope, call).then(digestOf, (error) => {
    if (error instanceof FileRefusal) return REFUSED;
    throw error;
  });
  if (state !== call.guard?.state) throw new FileChanged();
  scope.signal.throwIfAborted();
}
