import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { readDrillResults } from "@/lib/drills/catch-rate";
import { getDrillSettings, setDrills } from "@/lib/drills/schedule";
import { readJson } from "@/lib/http/body";
import { adminEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { applyChange } from "@/lib/records/change";
import { lookup } from "./admin";

const LOOKS_BACK = 90 * DAY;

async function readDrills(context: Context) {
  const { drills: _, ...results } = await readDrillResults(context, {
    since: context.clock.now() - LOOKS_BACK,
  });
  return { ...(await getDrillSettings(context)), ...results };
}

export const getDrills = lookup(readDrills);
export const postDrills = adminEndpoint(async (context, request, actor) => {
  const input = await readJson(context, request);
  await applyChange(context, actor, (change) => setDrills(change, input));
  return jsonReply(await readDrills(context));
});
