import type { Principal, Row } from "./row";
import type { World } from "./world";

const overseers: Principal[] = ["admin", "approver", "auditor"];

/** It covers no tool of the world, so that no other row is touched. */
const ruleNamed = (name: string) => JSON.stringify({ name, tools: ["elsewhere__*"], verdict: "deny" });

async function newRule({ product, uniqueName }: World) {
  const name = uniqueName("rule");
  await product.act("saveRuleAction", { rule: ruleNamed(name) });
  const [{ version }] = await product.sql("SELECT max(version) AS version FROM policy_versions");
  return { name, version };
}

async function stampOf({ product }: World, name: string) {
  const page = await fetch(`${product.url}/policy/rules/${name}`, {
    headers: { cookie: product.admin.cookie },
  });
  return /"stamp\\?":\\?"([^"\\]+)/.exec(await page.text())[1];
}

function showingRule(target: string): Row {
  return {
    target,
    allowed: overseers,
    async prepare(world) {
      const { name, version } = await newRule(world);
      return {
        params: { name, version: String(version) },
        shows: target.endsWith("versions") ? name : "elsewhere__",
      };
    },
  };
}

export const rows: Row[] = [
  showingRule("GET /policy"),
  showingRule("GET /policy/rules/[name]"),
  showingRule("GET /policy/versions"),
  showingRule("GET /policy/versions/[version]"),
  { target: "GET /policy/new", allowed: ["admin"], prepare: () => ({ shows: "shop__look" }) },
  { target: "GET /policy/test", allowed: ["admin"], prepare: () => ({ shows: "shop__look" }) },
  {
    target: "saveRuleAction",
    allowed: ["admin"],
    prepare: ({ uniqueName }) => ({ input: { rule: ruleNamed(uniqueName("rule")) } }),
  },
  {
    target: "reviewRuleAction",
    allowed: overseers,
    prepare: () => ({ input: { rule: '{"verdict":"allow"}' }, shows: "shop__wipe" }),
  },
  {
    target: "tryCallAction",
    allowed: ["admin"],
    prepare: () => ({ input: { agent: "bot", tool: "shop__look", arguments: "{}" }, shows: "settledBy" }),
  },
  { target: "startArgumentsAction", allowed: ["admin"], prepare: () => ({ input: { tool: "shop__look" } }) },
  {
    target: "setObserveModeAction",
    allowed: ["admin"],
    prepare: ({ agentId }) => ({ input: { id: agentId, hours: 0 } }),
  },
  {
    target: "removeRuleAction",
    allowed: ["admin"],
    async prepare(world) {
      const { name } = await newRule(world);
      return { input: { name, stamp: await stampOf(world, name) } };
    },
  },
  {
    target: "rollBackPolicyAction",
    allowed: ["admin"],
    async prepare(world) {
      const { version } = await newRule(world);
      return { input: { version: version - 1, from: version } };
    },
  },
];
