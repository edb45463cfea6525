"use server";

import { changeAction, consoleAction } from "@/app/_console/console-action";
import { createResetLink, setPersonDisabled, updatePerson } from "@/lib/agents/personal";
import { inviteUser } from "@/lib/auth/manage-users";
import { endSession, signOutEverywhere } from "@/lib/auth/sessions";
import { removeSso, saveSso, unlinkUser } from "@/lib/sso/manage";

export const inviteUserAction = changeAction(inviteUser);
export const updateUserAction = changeAction(updatePerson);
export const setUserDisabledAction = changeAction(setPersonDisabled);
export const endSessionAction = changeAction(endSession);
export const signOutEverywhereAction = changeAction(signOutEverywhere);
export const resetPasswordAction = consoleAction(({ context, actor }, input) =>
  createResetLink(context, actor, input),
);
export const saveSsoAction = consoleAction(({ context, actor }, input) => saveSso(context, actor, input));
export const removeSsoAction = changeAction(removeSso);
export const unlinkUserAction = changeAction(unlinkUser);
