"use server";

import { changeAction, consoleAction } from "@/app/_console/console-action";
import { inviteUser, setUserDisabled, updateUser } from "@/lib/auth/manage-users";
import { endSession, signOutEverywhere } from "@/lib/auth/sessions";
import { createResetLink } from "@/lib/auth/set-password";

export const inviteUserAction = changeAction(inviteUser);
export const updateUserAction = changeAction(updateUser);
export const setUserDisabledAction = changeAction(setUserDisabled);
export const endSessionAction = changeAction(endSession);
export const signOutEverywhereAction = changeAction(signOutEverywhere);
export const resetPasswordAction = consoleAction(({ context, actor }, input) =>
  createResetLink(context, actor, input),
);
