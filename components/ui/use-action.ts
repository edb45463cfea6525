import { unstable_isUnrecognizedActionError, unstable_rethrow } from "next/navigation";
import { useState, useTransition } from "react";
import { toast } from "sonner";
import { FORM_TOO_LARGE } from "@/lib/core/errors";
import type { Action, ActionResult } from "./action-result";

export interface ActionOptions<Value> {
  /** Shown as a toast. */
  success?: string;
  onSuccess?(value: Value): void;
  /** Without it, a refusal is shown as a toast. */
  onError?(message: string): void;
}

/** Runs a server action from an event handler. `pending` lasts until the refreshed page is shown. */
export function useAction<Value>(action: Action<Value>, options: ActionOptions<Value> = {}) {
  const [pending, startTransition] = useTransition();
  const [refusal, setRefusal] = useState<{ code: string; message: string }>();

  function run(input: unknown = {}) {
    setRefusal(undefined);
    startTransition(async () => {
      const result = await action(input).catch(toRefusal);
      if (result.ok) {
        if (options.success) toast.success(options.success);
        options.onSuccess?.(result.value);
      } else {
        setRefusal(result);
        (options.onError ?? toast.error)(result.message);
      }
    });
  }

  return { run, pending, error: refusal?.message, errorCode: refusal?.code };
}

function toRefusal(error: unknown): ActionResult<never> {
  unstable_rethrow(error);
  return { ok: false, code: "GATE_UNAVAILABLE", message: describeLostRequest(error) };
}

function describeLostRequest(error: unknown): string {
  if (unstable_isUnrecognizedActionError(error))
    return "Gatehouse was updated. Reload the page and try again.";
  if (error instanceof Error && error.message === FORM_TOO_LARGE) return FORM_TOO_LARGE;
  // Our actions never throw, so an error from the server is Next's own refusal of the request.
  if (error instanceof Error && "digest" in error) {
    return "Gatehouse could not read this request. It may be too large.";
  }
  return "Gatehouse did not answer. Check the connection and try again.";
}
