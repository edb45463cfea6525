import { everyone, type Row } from "./row";

const agents = ["agent", "run"] as const;
const adminToken = ["admin token"] as const;

const listings = ["approvals", "tools", "traces", "grant-events"].map((name) => ({
  target: `GET /api/v1/admin/${name}`,
  allowed: adminToken,
  prepare: () => ({ shows: '"items"' }),
}));

export const rows: Row[] = [
  { target: "GET /api/health", allowed: everyone },
  { target: "GET /api/metrics", note: "which has a token of its own", allowed: [] },
  { target: "GET /api/v1/hooks/claude-code/profile", allowed: agents, prepare: () => ({ shows: "granted" }) },
  { target: "GET /api/v1/tools", allowed: agents, prepare: () => ({ shows: "shop__look" }) },
  {
    target: "POST /api/v1/calls",
    allowed: agents,
    prepare: () => ({ input: { tool: "shop__look" }, shows: '"status":"done"' }),
  },
  ...agents.map((caller) => ({
    target: "GET /api/v1/calls/[id]",
    note: `a call of the ${caller}`,
    allowed: [caller],
    prepare: async (world) => ({
      params: { id: (await world.holdCall(caller)).id },
      shows: '"status":"pending"',
    }),
  })),
  { target: "POST /api/v1/runs", allowed: ["agent"], prepare: () => ({ input: { subject: "someone" } }) },
  {
    target: "POST /api/v1/tool-requests",
    allowed: agents,
    prepare: () => ({ input: { need: "xyzzy" } }),
  },
  {
    target: "POST /api/v1/client-tools",
    allowed: agents,
    prepare: () => ({ input: { tools: [] }, shows: '"tools":[]' }),
  },
  {
    target: "POST /api/v1/client-calls",
    allowed: agents,
    prepare: () => ({ input: { tool: "shop__look" }, shows: "TOOL_NOT_GRANTED" }),
  },
  {
    target: "POST /api/v1/client-results",
    allowed: agents,
    prepare: () => ({
      input: { id: "none", tool: "shop__look", arguments: {}, result: {} },
      shows: "TOOL_NOT_GRANTED",
    }),
  },
  ...listings,
  {
    target: "GET /api/v1/admin/approvals/[id]",
    allowed: adminToken,
    prepare: async (world) => ({ params: { id: (await world.holdCall()).approvalId }, shows: "shop__wipe" }),
  },
  {
    target: "POST /api/v1/admin/approvals/[id]/decision",
    allowed: adminToken,
    prepare: async (world) => ({
      params: { id: (await world.holdCall()).approvalId },
      input: { decision: "reject" },
      shows: '"rejected"',
    }),
  },
  {
    target: "GET /api/v1/admin/traces/[id]",
    allowed: adminToken,
    prepare: async (world) => ({ params: { id: (await world.holdCall()).id }, shows: "shop__wipe" }),
  },
  {
    target: "GET /api/v1/admin/tools/[id]",
    allowed: adminToken,
    prepare: async (world) => ({ params: { id: (await world.quarantineTool()).id }, shows: "quarantined" }),
  },
  {
    target: "POST /api/v1/admin/tools/[id]/review",
    allowed: adminToken,
    async prepare(world) {
      const { id, offeredPin } = await world.quarantineTool();
      return { params: { id }, input: { decision: "accept", offeredPin }, shows: '"active"' };
    },
  },
];
