import { forbidden, notFound } from "next/navigation";
import type { ReactNode } from "react";
import { PageFailure } from "@/components/shell/page-failure";
import type { Viewer } from "@/lib/auth/sessions";
import type { Context } from "@/lib/context";
import { authorize, type Permission } from "@/lib/core/actor";
import { getContext } from "@/lib/http/shared-context";
import { toShownError } from "./failure";
import { requireViewer } from "./viewer";

interface RouteProps<Params> {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export interface PageRequest<Params> extends Viewer {
  context: Context;
  params: Params;
  /** The URL's query, without empty values. Of a repeated name, the first counts. */
  query: Record<string, string | undefined>;
}

/**
 * Every page of the console is the result of this. Load all data in `render` itself, not in nested async
 * components: here a refusal from `lib` becomes the 403 or 404 page, and any other failure is logged safely.
 */
export function consolePage<Params = object>(
  access: Permission | "any role",
  render: (request: PageRequest<Params>) => Promise<ReactNode>,
) {
  return async ({ params, searchParams }: RouteProps<Params>): Promise<ReactNode> => {
    try {
      const viewer = await requireViewer();
      if (access !== "any role") authorize(viewer.actor, access);

      const given = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]]);
      const query = Object.fromEntries(given.filter(([, value]) => value));
      return await render({ ...viewer, context: getContext(), params: await params, query });
    } catch (error) {
      return showFailure(error);
    }
  };
}

export function showFailure(error: unknown): ReactNode {
  const { code, message } = toShownError("Showing a page", error);
  if (code === "FORBIDDEN") forbidden();
  if (code === "NOT_FOUND") notFound();
  return <PageFailure message={message} badAddress={code === "INVALID_REQUEST"} />;
}
