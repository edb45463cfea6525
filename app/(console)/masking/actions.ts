"use server";

import { changeAction, queryAction } from "@/app/_console/console-action";
import { editMasking } from "@/lib/masking/admin/edit";
import { trySample } from "@/lib/masking/admin/sample";

export const editMaskingAction = changeAction(editMasking);
export const trySampleAction = queryAction(({ context, actor }, input) => trySample(context, actor, input));
