"use server";

import { consoleAction } from "@/app/_console/console-action";
import { revokeUnused } from "@/lib/insights/dashboards/growth/revoke";

export const revokeUnusedAction = consoleAction(({ context, actor }, input) =>
  revokeUnused(context, actor, input),
);
