"use server";

import { changeAction, consoleAction, queryAction } from "@/app/_console/console-action";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { acceptAndGrant } from "@/lib/catalog/client-review";
import { addClaudeCodeSource } from "@/lib/catalog/coding/source";
import { addAndConnect, checkSource, editAndConnect } from "@/lib/catalog/connect-source";
import { fixFindings } from "@/lib/catalog/lint/fix";
import { removeSource } from "@/lib/catalog/manage-sources";
import { grantSource, previewPasted } from "@/lib/catalog/onboarding";
import { saveOverlay } from "@/lib/catalog/overlay/save";
import { previewOverlay } from "@/lib/catalog/overlay/views";
import { reviewTools } from "@/lib/catalog/review";
import { readApiDocument, testConnection } from "@/lib/catalog/test-connection";
import { listTools } from "@/lib/catalog/tool-views";
import { followTrial, tryTool } from "@/lib/trial/try-tool";

export const addSourceAction = consoleAction(({ context, actor }, input) =>
  addAndConnect(context, actor, input),
);
export const editSourceAction = consoleAction(({ context, actor }, input) =>
  editAndConnect(context, actor, input),
);
export const checkSourceAction = consoleAction(({ context, actor }, input) =>
  checkSource(context, actor, input),
);
export const readPastedAction = consoleAction(({ context, actor }, input) =>
  previewPasted(context, actor, input),
);
export const listToolsAction = consoleAction(({ context, actor }, input) => listTools(context, actor, input));
export const previewOverlayAction = consoleAction(({ context, actor }, input) =>
  previewOverlay(context, actor, input),
);
export const addClaudeCodeAction = changeAction(addClaudeCodeSource);
export const saveOverlayAction = changeAction(saveOverlay);
export const fixFindingsAction = changeAction(fixFindings);
export const removeSourceAction = changeAction(removeSource);
export const classifyToolsAction = changeAction(classifyTools);
export const reviewToolsAction = changeAction(reviewTools);
export const acceptAndGrantAction = changeAction(acceptAndGrant);
export const grantSourceAction = changeAction(grantSource);
export const testConnectionAction = queryAction(({ context, actor }, input) =>
  testConnection(context, actor, input),
);
export const readApiDocumentAction = queryAction(({ context, actor }, input) =>
  readApiDocument(context, actor, input),
);
export const tryToolAction = queryAction(({ context, actor }, input) => tryTool(context, actor, input));
export const followTrialAction = queryAction(({ context, actor }, input) =>
  followTrial(context, actor, input),
);
