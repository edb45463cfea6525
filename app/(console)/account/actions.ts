"use server";

import { changeAction, consoleAction, queryAction } from "@/app/_console/console-action";
import { createApiToken, revokeApiToken } from "@/lib/auth/api-tokens";
import { endConnection } from "@/lib/auth/connections";
import { changeOwnPassword } from "@/lib/auth/set-password";
import { disconnectAccount } from "@/lib/catalog/accounts/manage";
import { startSignIn } from "@/lib/catalog/accounts/sign-in";
import { applyChange } from "@/lib/records/change";

export const changePasswordAction = consoleAction(({ context, ...viewer }, input) =>
  changeOwnPassword(context, viewer, input),
);

export const createApiTokenAction = consoleAction(({ context, ...viewer }, input) =>
  applyChange(context, viewer.actor, (change) => createApiToken(change, viewer, input)),
);
export const revokeApiTokenAction = changeAction(revokeApiToken);
export const endConnectionAction = changeAction(endConnection);

export const connectAccountAction = queryAction(({ context, ...viewer }, input) =>
  startSignIn(context, viewer, input),
);
export const disconnectAccountAction = changeAction(disconnectAccount);
