"use server";

import { changeAction } from "@/app/_console/console-action";
import { setPaused } from "@/lib/approvals/pause";

export const setPausedAction = changeAction(setPaused);
