import type { Row } from "./row";
import type { World } from "./world";

const readers = ["admin", "approver", "auditor"] as const;
const schema = '{"type": "object", "properties": {"answer": {"type": "string"}}}';

/** Its URL is a path that the product itself refuses. */
const providerInput = (world: World) => ({
  name: world.uniqueName("provider"),
  api: "openai",
  url: `${world.product.url}/api/nothing`,
});
const contractInput = (world: World) => ({ name: world.uniqueName("contract"), schema });

async function add(world: World, action: string, input: { name: string }) {
  const { id } = await world.product.act(action, input);
  return { id, name: input.name };
}

const addProvider = (world: World) => add(world, "addProviderAction", providerInput(world));
const addContract = (world: World) => add(world, "saveContractAction", contractInput(world));

const listing = (adding) => async (world: World) => ({ shows: (await adding(world)).name });
const actingOn = (adding) => async (world: World) => ({ input: { id: (await adding(world)).id } });
const opening = (adding) => async (world: World) => {
  const { id, name } = await adding(world);
  return { params: { id }, shows: name };
};

export const rows: Row[] = [
  { target: "GET /models", allowed: readers, prepare: listing(addProvider) },
  { target: "GET /models/providers/[id]", allowed: readers, prepare: opening(addProvider) },
  { target: "GET /models/contracts", allowed: readers, prepare: listing(addContract) },
  { target: "GET /models/contracts/[id]", allowed: readers, prepare: opening(addContract) },
  { target: "GET /models/contracts/new", allowed: ["admin"] },
  { target: "GET /models/prompts", allowed: readers },
  { target: "GET /models/quotable", allowed: readers },
  { target: "addProviderAction", allowed: ["admin"], prepare: (world) => ({ input: providerInput(world) }) },
  {
    target: "updateProviderAction",
    allowed: ["admin"],
    prepare: async (world) => ({ input: { id: (await addProvider(world)).id, api: "anthropic", url: null } }),
  },
  { target: "removeProviderAction", allowed: ["admin"], prepare: actingOn(addProvider) },
  { target: "testProviderAction", allowed: ["admin"], prepare: actingOn(addProvider) },
  {
    target: "setModelAccessAction",
    allowed: ["admin"],
    async prepare(world) {
      const { id } = await world.product.act("createAgentAction", { name: world.uniqueName("writer") });
      return { input: { id, models: ["*"] } };
    },
  },
  {
    target: "saveQuotableAction",
    allowed: ["admin"],
    prepare: (world) => ({ input: { sections: [world.uniqueName("section")] } }),
  },
  { target: "saveContractAction", allowed: ["admin"], prepare: (world) => ({ input: contractInput(world) }) },
  { target: "removeContractAction", allowed: ["admin"], prepare: actingOn(addContract) },
  {
    target: "tryModelCallAction",
    allowed: ["admin"],
    prepare() {
      const rule = JSON.stringify({ name: "unsaved", models: ["*"], verdict: "deny" });
      return { input: { agent: "bot", model: "main/large", userText: "Hello", draft: { rule } } };
    },
  },
  { target: "reviewContractAction", allowed: readers, prepare: () => ({ input: { schema } }) },
  { target: "fixContractDraftAction", allowed: ["admin"], prepare: () => ({ input: { schema } }) },
  { target: "trySampleReplyAction", allowed: readers, prepare: () => ({ input: { schema, reply: "{}" } }) },
];
