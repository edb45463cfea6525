"use server";

import { queryAction } from "@/app/_console/console-action";
import { answerConsent } from "@/lib/oauth/consent";

export const answerConsentAction = queryAction(({ context, ...viewer }, input) =>
  answerConsent(context, viewer, input),
);
