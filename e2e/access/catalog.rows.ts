import type { Principal, Row } from "./row";
import type { World } from "./world";

const viewers: Principal[] = ["admin", "approver", "auditor"];
const admin: Principal[] = ["admin"];

const newSource = ({ uniqueName }: World) => ({
  name: uniqueName("added"),
  zone: "internal",
  settings: { kind: "files", root: import.meta.dirname },
});
const addSource = (world: World) => world.product.act("addSourceAction", newSource(world));
const ofSource = (shows: string) => (world: World) => ({ params: { id: world.sourceId }, shows });

async function draft({ product }: World) {
  const [{ id }] = await product.sql("SELECT id FROM tools WHERE exposed_name = 'shop__look'");
  return { toolId: id, text: '{ "properties": { "m": { "description": "Looks." } } }' };
}

export const rows: Row[] = [
  { target: "GET /catalog", allowed: viewers, prepare: () => ({ shows: "Needs attention" }) },
  { target: "GET /catalog/new", allowed: admin, prepare: () => ({ shows: "PostgreSQL" }) },
  { target: "GET /catalog/sources/[id]", allowed: viewers, prepare: ofSource("shop__look") },
  { target: "GET /catalog/sources/[id]/edit", allowed: admin, prepare: ofSource("Edit shop") },
  { target: "GET /catalog/sources/[id]/confirm", allowed: admin, prepare: ofSource("shop__look") },
  { target: "GET /catalog/sources/[id]/grant", allowed: admin, prepare: ofSource("Grant shop") },
  {
    target: "GET /catalog/tools/[id]",
    allowed: viewers,
    async prepare({ product }) {
      const [{ id }] = await product.sql("SELECT id FROM tools WHERE exposed_name = 'shop__look'");
      return { params: { id }, shows: "The look tool." };
    },
  },
  { target: "addClaudeCodeAction", allowed: admin, prepare: () => ({ input: {} }) },
  { target: "addSourceAction", allowed: admin, prepare: (world) => ({ input: newSource(world) }) },
  {
    target: "editSourceAction",
    allowed: admin,
    prepare: async (world) => ({ input: { id: (await addSource(world)).id, zone: "trusted" } }),
  },
  {
    target: "removeSourceAction",
    allowed: admin,
    prepare: async (world) => ({ input: { id: (await addSource(world)).id } }),
  },
  { target: "checkSourceAction", allowed: admin, prepare: ({ sourceId }) => ({ input: { id: sourceId } }) },
  {
    target: "readPastedAction",
    allowed: admin,
    prepare: () => ({ input: { text: '"shop": { "command": "a" }' }, shows: "shop-2" }),
  },
  { target: "listToolsAction", allowed: viewers, prepare: () => ({ input: {}, shows: "shop__look" }) },
  {
    target: "classifyToolsAction",
    allowed: admin,
    prepare: ({ sourceId }) => ({ input: { sourceId, tools: [{ name: "look", effect: "read" }] } }),
  },
  {
    target: "previewOverlayAction",
    allowed: admin,
    prepare: async (world) => ({ input: await draft(world), shows: "Looks." }),
  },
  { target: "saveOverlayAction", allowed: admin, prepare: async (world) => ({ input: await draft(world) }) },
  {
    target: "fixFindingsAction",
    allowed: admin,
    prepare: async (world) => ({ input: { toolId: (await draft(world)).toolId } }),
  },
  {
    target: "reviewToolsAction",
    allowed: admin,
    async prepare(world) {
      const { id, offeredPin } = await world.quarantineTool();
      return { input: { decision: "accept", tools: [{ id, offeredPin }] } };
    },
  },
  {
    target: "acceptAndGrantAction",
    allowed: admin,
    async prepare(world) {
      const { id, offeredPin } = await world.quarantineTool();
      return { input: { agentId: world.agentId, sourceId: world.sourceId, tools: [{ id, offeredPin }] } };
    },
  },
  {
    target: "grantSourceAction",
    allowed: admin,
    prepare: ({ sourceId, agentId }) => ({ input: { sourceId, agentId, scope: "reads" } }),
  },
];
