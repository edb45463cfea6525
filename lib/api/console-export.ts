import { viewerFromCookies } from "@/lib/auth/session-cookie";
import { GatehouseError } from "@/lib/core/errors";
import { openEndpoint } from "@/lib/http/endpoint";
import { exportSheet } from "@/lib/insights/dashboards/export";

/** One table of a dashboard as a CSV file. */
export const consoleExport = openEndpoint(async (context, request) => {
  const viewer = await viewerFromCookies(context, (name) => request.header(name));
  if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Sign in to the console first.");

  const query = { ...Object.fromEntries(request.query), ...request.params };
  const { fileName, text } = await exportSheet(context, viewer.actor, query);
  const headers = {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": `attachment; filename="${fileName}"`,
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
  return { status: 200, headers, body: text };
});
