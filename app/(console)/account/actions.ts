"use server";

import { consoleAction } from "@/app/_console/console-action";
import { changeOwnPassword } from "@/lib/auth/set-password";

export const changePasswordAction = consoleAction(({ context, ...viewer }, input) =>
  changeOwnPassword(context, viewer, input),
);
