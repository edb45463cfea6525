import { expect } from "@playwright/test";
import { startProvider } from "@/test/providers/provider";
import { tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";
import { startProduct } from "../support/product";
import type { Principal } from "./row";

const AGENT_TOKEN = "the-token-of-the-access-test-0123456789";

export type World = Awaited<ReturnType<typeof startWorld>>;

/** One product with a source `shop`, a provider `mock`, an agent `bot`, and a credential for each principal. All rows share it. */
export async function startWorld() {
  const tools = [tool("look", "read"), tool("wipe", "destructive")];
  const upstream = await startScriptedUpstream({ tools });
  const provider = await startProvider();
  const product = await startProduct({
    config: {
      sources: { shop: { kind: "mcp", zone: "internal", url: upstream.url } },
      providers: { mock: { api: "openai", url: provider.url } },
      agents: { bot: { token: AGENT_TOKEN, tools: ["shop__*"], models: ["mock/*"] } },
    },
  });

  const [approver, auditor, owner, member] = await Promise.all(
    (["approver", "auditor", "member", "member"] as const).map((role) => product.addPerson(role)),
  );
  const people = { admin: product.admin, approver, auditor, owner, member };
  const [{ id: agentId }] = await product.sql("UPDATE agents SET owner_id = $1 RETURNING id", [owner.id]);
  const [{ id: sourceId }] = await product.sql("SELECT id FROM sources");
  const run = await product.api("runs", { subject: "someone" }, AGENT_TOKEN);
  const tokens = { agent: AGENT_TOKEN, run: run.token, "admin token": product.server.adminToken };

  let named = 0;
  const uniqueName = (prefix: string) => `${prefix}-${++named}`;

  return {
    product,
    upstream,
    people,
    tokens,
    agentId,
    sourceId,
    uniqueName,

    credentials(who: Principal): Record<string, string> {
      if (who in people) return { cookie: people[who].cookie };
      return who in tokens ? { authorization: `Bearer ${tokens[who]}` } : {};
    },

    /** Leaves a call of `bot` waiting for a person. Returns its `id`, which is its trace's, and its `approvalId`. */
    holdCall: (who: Principal = "agent") =>
      product.api(
        "calls",
        { tool: "shop__wipe", arguments: { m: uniqueName("held") }, waitSeconds: 0 },
        tokens[who],
      ),

    /** Makes `shop` offer a new tool, and returns it as the admin API shows it. */
    async quarantineTool(definition = {}) {
      const name = uniqueName("extra");
      tools.push(tool(name, "read", definition));
      upstream.setTools([...tools]);
      const find = () => product.sql("SELECT id FROM tools WHERE name = $1", [name]);
      await expect.poll(find).toHaveLength(1);
      // The API answers from the snapshot, which follows the row.
      const path = `admin/tools/${(await find())[0].id}`;
      await expect(() => product.api(path)).toPass({ timeout: 15_000 });
      return product.api(path);
    },

    async stop() {
      await product.server.stop();
      await upstream.stop();
      provider.stop();
    },
  };
}
