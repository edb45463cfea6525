import type { Row } from "./row";
import type { World } from "./world";

const document = JSON.stringify({
  openapi: "3.0.3",
  paths: { "/orders": { get: { operationId: "listOrders" } } },
});

async function trialOf({ product }: World) {
  const [{ id }] = await product.sql("SELECT id FROM tools WHERE exposed_name = 'shop__look'");
  return { toolId: id, arguments: "{}" };
}

export const rows: Row[] = [
  {
    target: "testConnectionAction",
    allowed: ["admin"],
    prepare: ({ sourceId }) => ({ input: { id: sourceId }, shows: "warnings" }),
  },
  {
    target: "readApiDocumentAction",
    allowed: ["admin"],
    prepare: () => ({ input: { settings: { kind: "openapi", document } }, shows: "listOrders" }),
  },
  {
    target: "tryToolAction",
    allowed: ["admin"],
    prepare: async (world) => ({ input: await trialOf(world), shows: '"done"' }),
  },
  {
    target: "followTrialAction",
    allowed: ["admin"],
    async prepare(world) {
      const { id } = await world.product.act("tryToolAction", await trialOf(world));
      return { input: { id }, shows: '"done"' };
    },
  },
];
