"use server";

import { consoleAction } from "@/app/_console/console-action";
import { verifyStretch } from "@/lib/insights/verification";

export const verifyLogAction = consoleAction(({ context, actor }, input) =>
  verifyStretch(context, actor, input),
);
