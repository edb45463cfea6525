"use server";

import { publicAction } from "@/app/_console/console-action";
import { createFirstAdmin } from "@/lib/auth/first-admin";
import { describeLink, setPasswordByLink } from "@/lib/auth/set-password";

export const describeLinkAction = publicAction(describeLink);
export const createFirstAdminAction = publicAction(createFirstAdmin);
export const setPasswordAction = publicAction(setPasswordByLink);
