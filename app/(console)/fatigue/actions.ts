"use server";

import { changeAction } from "@/app/_console/console-action";
import { setDrills } from "@/lib/drills/schedule";

export const setDrillsAction = changeAction(setDrills);
