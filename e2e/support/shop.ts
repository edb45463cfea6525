import { tool } from "@/test/tools";
import { type ScriptedTool, startScriptedUpstream } from "@/test/upstreams/scripted";
import { test } from "./console";

export const shopTools = () => [
  tool("list_orders", "read", { description: "Lists recent orders, newest first." }),
  tool("get_order", "read", { description: "Returns one order with its lines and its delivery address." }),
  tool("add_note", "write", { description: "Adds a note to an order." }),
  tool("refund", "destructive", { description: "Sends money back to the customer." }),
];

/** Tests of a product whose configuration file has the source `shop`, and these other sections. */
export function testWithShop(sections: object = {}, tools: () => ScriptedTool[] = shopTools) {
  return test.extend({
    serverOptions: async ({}, use) => {
      const upstream = await startScriptedUpstream({ tools: tools() });
      await use({
        config: { sources: { shop: { kind: "mcp", zone: "internal", url: upstream.url } }, ...sections },
      });
      await upstream.stop();
    },
  });
}
