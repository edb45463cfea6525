"use server";

import { changeAction, consoleAction, queryAction } from "@/app/_console/console-action";
import { openCapture, setCapture } from "@/lib/audit/capture";
import { requestErasure } from "@/lib/audit/erasure";
import { requestCheckpoint, verifyStretch } from "@/lib/audit/views";

export const verifyLogAction = queryAction(({ context, actor }, input) =>
  verifyStretch(context, actor, input),
);

export const makeCheckpointAction = consoleAction(({ context, actor }) => requestCheckpoint(context, actor));

export const erasePayloadsAction = consoleAction(({ context, actor }, input) =>
  requestErasure(context, actor, input),
);

export const setCaptureAction = changeAction(setCapture);

export const openCaptureAction = queryAction(({ context, actor }, input) =>
  openCapture(context, actor, input),
);
