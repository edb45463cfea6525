import { finishesWithin, SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { openEndpoint } from "@/lib/http/endpoint";
import { actOnClick, verifyClick } from "@/lib/outreach/slack-clicks";

const LARGEST_PAYLOAD_BYTES = 256 * 1024;
/** Slack shows an error after three seconds. */
const ANSWER_WITHIN = 1.5 * SECOND;

/** Slack's Request URL. The signature stands in for a token. */
export const postSlackInteraction = openEndpoint(async (context, request) => {
  const body = await request.body(LARGEST_PAYLOAD_BYTES);
  if (!body)
    throw new GatehouseError("REQUEST_TOO_LARGE", `The request is over ${LARGEST_PAYLOAD_BYTES} bytes.`);

  const click = await verifyClick(context, {
    body,
    timestamp: request.header("x-slack-request-timestamp") ?? "",
    signature: request.header("x-slack-signature") ?? "",
  });
  // The vote is usually durable before the answer. If it takes longer, it goes on afterwards.
  if (click) await finishesWithin(context.clock, ANSWER_WITHIN, actOnClick(context, click));
  return { status: 200 };
});
