import { WEBHOOK_SECRET } from "@/test/receivers";
import { people, type Row } from "./row";
import type { World } from "./world";

/** It sends to a path that the product itself refuses, so a test fails at once. No other row causes its event. */
function channelInput(world: World) {
  const settings = { kind: "webhook", url: `${world.product.url}/api/nothing`, secret: WEBHOOK_SECRET };
  return { name: world.uniqueName("channel"), events: ["alert"], settings };
}

async function addChannel(world: World) {
  const input = channelInput(world);
  return { ...input, ...(await world.product.act("addChannelAction", input)) };
}

const onChannel = async (world: World) => ({ input: await addChannel(world) });

export const rows: Row[] = [
  {
    target: "GET /notifications",
    allowed: ["admin"],
    prepare: async (world) => ({ shows: (await addChannel(world)).name }),
  },
  {
    target: "GET /notifications/[id]",
    allowed: ["admin"],
    async prepare(world) {
      const { id, name } = await addChannel(world);
      return { params: { id }, shows: name };
    },
  },
  { target: "addChannelAction", allowed: ["admin"], prepare: (world) => ({ input: channelInput(world) }) },
  {
    target: "updateChannelAction",
    allowed: ["admin"],
    prepare: async (world) => ({ input: { ...(await addChannel(world)), groups: ["finance"] } }),
  },
  { target: "removeChannelAction", allowed: ["admin"], prepare: onChannel },
  { target: "sendTestAction", allowed: ["admin"], prepare: onChannel },
  {
    target: "retryDeliveriesAction",
    allowed: ["admin"],
    async prepare(world) {
      const { id } = await addChannel(world);
      await world.product.act("sendTestAction", { id });
      return { input: { id } };
    },
  },
  { target: "GET /api/console/waiting", allowed: people, prepare: () => ({ shows: '"ids"' }) },
  { target: "POST /api/slack/interactions", note: "without a signature", allowed: [] },
];
