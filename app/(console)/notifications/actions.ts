"use server";

import { changeAction, consoleAction } from "@/app/_console/console-action";
import {
  addChannel,
  removeChannel,
  retryDeliveries,
  sendTest,
  updateChannel,
} from "@/lib/outreach/manage-channels";

export const addChannelAction = changeAction(addChannel);
export const updateChannelAction = changeAction(updateChannel);
export const removeChannelAction = changeAction(removeChannel);
export const sendTestAction = consoleAction(({ context, actor }, input) => sendTest(context, actor, input));
export const retryDeliveriesAction = consoleAction(({ context, actor }, input) =>
  retryDeliveries(context, actor, input),
);
