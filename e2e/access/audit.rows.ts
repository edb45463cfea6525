import type { Row } from "./row";
import type { World } from "./world";

const admin = ["admin"] as const;
const auditors = ["admin", "auditor"] as const;
const adminToken = ["admin token"] as const;

const look = ({ product, tokens }: World, m = "") =>
  product.api("calls", { tool: "shop__look", arguments: { m } }, tokens.agent);

async function capturedCall(world: World) {
  const { product, agentId, uniqueName } = world;
  const shows = uniqueName("raw");
  await product.api(`admin/agents/${agentId}/capture`, { hours: 1 });
  const { id } = await look(world, shows);
  await product.api(`admin/agents/${agentId}/capture`, { hours: 0 });
  return { id, shows };
}

const erasure = async (world: World) => ({
  input: { scope: "trace", id: (await look(world)).id },
  shows: "finished",
});

export const rows: Row[] = [
  {
    target: "GET /runs/[id]",
    allowed: ["admin", "approver", "auditor", "owner"],
    prepare: async (world) => ({ params: { id: world.agentId }, shows: (await look(world)).id }),
  },
  { target: "makeCheckpointAction", allowed: auditors, prepare: () => ({ shows: "signature" }) },
  {
    target: "POST /api/v1/admin/checkpoints",
    allowed: adminToken,
    prepare: () => ({ input: {}, shows: "signature" }),
  },
  {
    target: "GET /api/v1/admin/checkpoints/latest",
    allowed: adminToken,
    prepare: async ({ product }) => ({ shows: (await product.api("admin/checkpoints", {})).signature }),
  },
  {
    target: "GET /api/v1/admin/checkpoints/key",
    allowed: adminToken,
    prepare: () => ({ shows: "ed25519:" }),
  },
  { target: "erasePayloadsAction", allowed: admin, prepare: erasure },
  { target: "POST /api/v1/admin/erasures", allowed: adminToken, prepare: erasure },
  {
    target: "setCaptureAction",
    allowed: admin,
    prepare: ({ agentId }) => ({ input: { id: agentId, hours: 1 } }),
  },
  {
    target: "POST /api/v1/admin/agents/[id]/capture",
    allowed: adminToken,
    prepare: ({ agentId }) => ({ params: { id: agentId }, input: { hours: 0 }, shows: "capturing" }),
  },
  {
    target: "GET /api/v1/admin/captures",
    allowed: adminToken,
    prepare: async (world) => ({ shows: (await capturedCall(world)).id }),
  },
  {
    target: "POST /api/v1/admin/captures/[id]/opening",
    allowed: adminToken,
    async prepare(world) {
      const { id, shows } = await capturedCall(world);
      return { params: { id }, input: {}, shows };
    },
  },
  {
    target: "openCaptureAction",
    allowed: admin,
    async prepare(world) {
      const { id, shows } = await capturedCall(world);
      return { input: { id }, shows };
    },
  },
];
