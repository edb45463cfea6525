import type { Principal, Row } from "./row";
import type { World } from "./world";

const overseers: Principal[] = ["admin", "approver", "auditor"];
const overseersAndOwner: Principal[] = [...overseers, "owner"];

/** An agent that the owner owns and the console manages, so that no row spoils the world's own. */
async function newAgent({ product, people, uniqueName }: World) {
  const name = uniqueName("agent");
  const { id } = await product.act("createAgentAction", { name, ownerId: people.owner.id });
  return { id, name };
}

async function newTeam({ product, uniqueName }: World) {
  const name = uniqueName("team");
  return { ...(await product.act("createTeamAction", { name })), name };
}

function forAgent(target: string, allowed: Principal[], fields: object = {}): Row {
  return {
    target,
    allowed,
    prepare: async (world) => ({ input: { id: (await newAgent(world)).id, ...fields } }),
  };
}

export const rows: Row[] = [
  { target: "GET /agents", allowed: [...overseersAndOwner, "member"] },
  {
    target: "GET /agents/[id]",
    allowed: overseersAndOwner,
    prepare: ({ agentId }) => ({ params: { id: agentId }, shows: "shop__look" }),
  },
  {
    target: "GET /teams",
    allowed: overseers,
    prepare: async (world) => ({ shows: (await newTeam(world)).name }),
  },
  {
    target: "GET /teams/[id]",
    allowed: overseers,
    async prepare(world) {
      const { id, name } = await newTeam(world);
      return { params: { id }, shows: name };
    },
  },
  {
    target: "createAgentAction",
    allowed: ["admin"],
    prepare: ({ uniqueName }) => ({ input: { name: uniqueName("agent") }, shows: "gha_" }),
  },
  forAgent("updateAgentAction", ["admin"], { waitSeconds: 5 }),
  forAgent("removeAgentAction", ["admin"]),
  forAgent("setAgentStatusAction", ["admin"], { status: "paused" }),
  forAgent("issueTokenAction", ["owner", "admin"]),
  forAgent("checkFirstCallAction", overseersAndOwner),
  {
    target: "editWhitelistAction",
    allowed: ["admin"],
    prepare: async (world) => ({ input: { holder: { agentId: (await newAgent(world)).id }, add: ["*"] } }),
  },
  {
    target: "setGrantExpiryAction",
    allowed: ["admin"],
    async prepare(world) {
      const holder = { agentId: (await newAgent(world)).id };
      await world.product.act("editWhitelistAction", { holder, add: ["*"] });
      return { input: { holder, pattern: "*", seconds: 3600 } };
    },
  },
  {
    target: "createTeamAction",
    allowed: ["admin"],
    prepare: ({ uniqueName }) => ({ input: { name: uniqueName("team") } }),
  },
  {
    target: "removeTeamAction",
    allowed: ["admin"],
    prepare: async (world) => ({ input: { id: (await newTeam(world)).id } }),
  },
];
