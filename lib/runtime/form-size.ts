import type { IncomingMessage } from "node:http";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import type { Context } from "@/lib/context";
import { may } from "@/lib/core/actor";

const LARGEST_FORM_BYTES = 1024 * 1024;

/**
 * Next has one size limit for all actions, set high enough for an uploaded API document, and reads a body before
 * anyone is authorised. So the high limit is kept to the catalog's pages, and to those who manage it.
 */
export async function isFormTooLarge(
  context: Context,
  { method, url = "", headers }: IncomingMessage,
): Promise<boolean> {
  if (method !== "POST" || (url.startsWith("/api/") && !headers["next-action"])) return false;
  if (!headers["transfer-encoding"] && Number(headers["content-length"] ?? 0) <= LARGEST_FORM_BYTES)
    return false;
  if (!url.startsWith("/catalog/")) return true;

  const viewer = await viewerFromCookies(context, (name) => headers[name]);
  return !viewer || !may(viewer.actor, "manage the catalog");
}
