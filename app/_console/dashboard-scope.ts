import { cookies } from "next/headers";
import { isTimeZone } from "@/lib/insights/dashboards/calendar";
import { type Dashboard, ZONE_COOKIE } from "@/lib/insights/dashboards/ranges";
import { readScope, type Scope } from "@/lib/insights/dashboards/scope";
import type { PageRequest } from "./console-page";

/** A link to the records behind a figure names its zone. Otherwise it is the viewer's, once their browser has told it. */
export async function dashboardScope(
  dashboard: Dashboard,
  { context, actor, query }: PageRequest<object>,
): Promise<Scope> {
  const told = (await cookies()).get(ZONE_COOKIE)?.value;
  return readScope(context, actor, dashboard, {
    zone: told && isTimeZone(told) ? told : undefined,
    ...query,
  });
}
