"use server";

import { changeAction } from "@/app/_console/console-action";
import { createTeam, removeTeam } from "@/lib/agents/teams";

export const createTeamAction = changeAction(createTeam);
export const removeTeamAction = changeAction(removeTeam);
