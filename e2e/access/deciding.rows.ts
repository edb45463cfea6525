import type { Row } from "./row";
import type { World } from "./world";

const allowed = ["admin token"] as const;

const heldApproval = async (world: World) => ({ id: (await world.holdCall()).approvalId });

async function grantStanding(world: World) {
  const { id } = await heldApproval(world);
  await world.product.api(`admin/approvals/${id}/decision`, { decision: "approve", standing: {} });
  return (await world.product.api(`admin/standing-approvals?approval=${id}`)).items[0].id;
}

export const rows: Row[] = [
  ...(["agent", "run"] as const).map((caller) => ({
    target: "DELETE /api/v1/calls/[id]",
    note: `a call of the ${caller}`,
    allowed: [caller],
    prepare: async (world) => ({
      params: { id: (await world.holdCall(caller)).id },
      shows: "CALL_WITHDRAWN",
    }),
  })),
  {
    target: "POST /api/v1/admin/approvals/[id]/edit",
    allowed,
    prepare: async (world) => ({
      params: await heldApproval(world),
      input: { arguments: { m: "edited" } },
      shows: '"revision":2',
    }),
  },
  {
    target: "POST /api/v1/admin/approvals/[id]/reveal",
    allowed,
    prepare: async (world) => ({ params: await heldApproval(world), input: {}, shows: "held-" }),
  },
  {
    target: "GET /api/v1/admin/approvals/[id]/standing-proposal",
    allowed,
    prepare: async (world) => ({ params: await heldApproval(world), shows: '"constraints"' }),
  },
  {
    target: "POST /api/v1/admin/group-decisions",
    allowed,
    prepare: async (world) => ({
      input: { decision: "reject", requests: [{ ...(await heldApproval(world)), revision: 1 }] },
      shows: '"rejected"',
    }),
  },
  { target: "GET /api/v1/admin/standing-approvals", allowed, prepare: () => ({ shows: '"items"' }) },
  {
    target: "DELETE /api/v1/admin/standing-approvals/[id]",
    allowed,
    prepare: async (world) => ({ params: { id: await grantStanding(world) }, shows: '"revoked"' }),
  },
  {
    target: "revokeStandingAction",
    allowed: ["admin", "approver"],
    prepare: async (world) => ({ input: { id: await grantStanding(world) }, shows: '"revoked"' }),
  },
  {
    target: "setPausedAction",
    allowed: ["admin"],
    prepare: () => ({ input: { scope: "everything", paused: false } }),
  },
  { target: "setDrillsAction", allowed: ["admin"], prepare: () => ({ input: { oneIn: null } }) },
  { target: "GET /api/v1/admin/drills", allowed, prepare: () => ({ shows: '"overall"' }) },
  {
    target: "POST /api/v1/admin/drills",
    allowed,
    prepare: () => ({ input: { oneIn: null }, shows: '"oneIn":null' }),
  },
  { target: "GET /api/v1/admin/pauses", allowed, prepare: () => ({ shows: '"everything"' }) },
  {
    target: "POST /api/v1/admin/pauses",
    allowed,
    prepare: () => ({ input: { scope: "everything", paused: false }, shows: '"everything":false' }),
  },
];
