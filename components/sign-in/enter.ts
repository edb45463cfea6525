import { signIn } from "next-auth/react";
import type { Action, ActionResult } from "@/components/ui/action-result";

/** Signs in with the `email` and `password` of a form, and then loads `path`. */
export async function enter(fields: unknown, path: string): Promise<ActionResult> {
  // Left to itself, next-auth would send the page's whole URL along, with a link's token in it.
  const answer = await signIn("credentials", { ...(fields as object), redirect: false, callbackUrl: "/" });
  if (!answer?.ok || answer.error || answer.url?.includes("csrf=true")) {
    const message = answer?.error ?? "Signing in needs cookies. Allow them for this site and try again.";
    return { ok: false, code: "UNAUTHENTICATED", message };
  }

  // Replacing the page also takes a used link out of the browser's history.
  window.location.replace(path);
  return { ok: true, value: undefined };
}

/** Runs an action that sets a password, and signs in with that password. */
export async function setPasswordAndEnter(
  setPassword: Action,
  input: unknown,
  email?: string,
): Promise<ActionResult> {
  const result = await setPassword(input);
  if (!result.ok) return result;

  const entered = await enter({ email, ...(input as object) }, "/").catch(() => undefined);
  // The link is used up by now, so the only way on is the sign-in page.
  if (!entered?.ok) window.location.replace("/sign-in");
  return result;
}
