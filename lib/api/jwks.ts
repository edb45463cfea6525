import { openEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { publicJwk } from "@/lib/receipts/sign";

export const getJwks = openEndpoint(async ({ keys }) =>
  jsonReply({ keys: [await publicJwk(keys)] }, 200, { "cache-control": "public, max-age=300" }),
);
