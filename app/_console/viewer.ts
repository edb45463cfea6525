import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { signInPath } from "@/lib/auth/return-path";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import type { Viewer } from "@/lib/auth/sessions";
import { getContext } from "@/lib/http/shared-context";
import { PAGE_PATH_HEADER } from "./page-path";

/** Read once for each render, however many layouts and pages ask. */
export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  // Reading the request first keeps `next build`, which has no context, from drawing the page.
  const sent = await headers();
  return viewerFromCookies(getContext(), (name) => sent.get(name));
});

/** Sends anyone else to sign in, and from there back to this page. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect(signInPath((await headers()).get(PAGE_PATH_HEADER)));
}
