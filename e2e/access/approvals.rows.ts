import { everyone, people, type Row } from "./row";
import type { World } from "./world";

const deciders = ["admin", "approver"] as const;
const auditors = ["admin", "auditor"] as const;
const seeTheAgent = [...deciders, "auditor", "owner"] as const;

const heldApproval = async (world: World) => ({ id: (await world.holdCall()).approvalId });

export const rows: Row[] = [
  { target: "GET /api/v1/openapi.json", allowed: everyone, prepare: () => ({ shows: '"paths"' }) },
  { target: "GET /approvals", allowed: people },
  {
    target: "GET /approvals/[id]",
    allowed: seeTheAgent,
    prepare: async (world) => ({ params: await heldApproval(world), shows: "shop__wipe" }),
  },
  {
    target: "decideApprovalAction",
    allowed: deciders,
    prepare: async (world) => ({ input: { ...(await heldApproval(world)), decision: "approve" } }),
  },
  ...["readPreviewAction", "revealApprovalAction"].map((target) => ({
    target,
    allowed: deciders,
    prepare: async (world) => ({ input: await heldApproval(world), shows: "held-" }),
  })),
  {
    target: "editApprovalAction",
    allowed: deciders,
    prepare: async (world) => ({ input: { ...(await heldApproval(world)), arguments: '{"m":"edited"}' } }),
  },
  {
    target: "proposeStandingAction",
    allowed: deciders,
    prepare: async (world) => ({ input: await heldApproval(world), shows: '"constraints"' }),
  },
  {
    target: "GET /approvals/[id]/like",
    allowed: seeTheAgent,
    prepare: async (world) => ({ params: await heldApproval(world), shows: "shop__wipe" }),
  },
  {
    target: "decideGroupAction",
    allowed: deciders,
    prepare: async (world) => ({
      input: { decision: "reject", requests: [{ ...(await heldApproval(world)), revision: 1 }] },
      shows: '"outcome":"rejected"',
    }),
  },
  { target: "GET /approvals/standing", allowed: people },
  { target: "GET /traces", allowed: people },
  {
    target: "GET /traces/[id]",
    allowed: seeTheAgent,
    prepare: async (world) => ({ params: { id: (await world.holdCall()).id }, shows: "shop__wipe" }),
  },
  {
    target: "GET /audit",
    allowed: auditors,
    prepare: async ({ product }) => ({ shows: (await product.invite("member")).id }),
  },
  { target: "verifyLogAction", allowed: auditors, prepare: () => ({ shows: '"faults":[]' }) },
];
