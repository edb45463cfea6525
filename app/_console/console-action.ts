import { refresh } from "next/cache";
import type { Action } from "@/components/ui/action-result";
import type { Viewer } from "@/lib/auth/sessions";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { getContext } from "@/lib/http/shared-context";
import { applyChange, type Change } from "@/lib/records/change";
import { toShownError } from "./failure";
import { currentViewer } from "./viewer";

/** For a `lib` function that takes a `Change`: `export const invite = changeAction(inviteUser)`. */
export function changeAction<Value>(verb: (change: Change, input: unknown) => Promise<Value>): Action<Value> {
  return consoleAction(({ context, actor }, input) =>
    applyChange(context, actor, (change) => verb(change, input)),
  );
}

/**
 * A server action for whoever is signed in. The `lib` function that `run` calls authorises and parses.
 * What `run` returns is sent to the browser, and the page is refreshed.
 */
export function consoleAction<Value>(
  run: (request: Viewer & { context: Context }, input: unknown) => Promise<Value>,
): Action<Value> {
  return queryAction(async (request, input) => {
    const value = await run(request, input);
    refresh();
    return value;
  });
}

/** The same without the refresh, for an action that changes nothing on the page. */
export function queryAction<Value>(
  run: (request: Viewer & { context: Context }, input: unknown) => Promise<Value>,
): Action<Value> {
  return publicAction(async (context, input) => {
    const viewer = await currentViewer();
    if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Your session has ended. Sign in again.");
    return run({ ...viewer, context }, input);
  });
}

/** Open to anyone, so the input must carry its own proof, as a one-time link's token does. */
export function publicAction<Value>(
  run: (context: Context, input: unknown) => Promise<Value>,
): Action<Value> {
  return async (input) => {
    try {
      return { ok: true, value: await run(getContext(), input) };
    } catch (error) {
      const { code, message } = toShownError("A console action", error);
      return { ok: false, code, message };
    }
  };
}
