import type { Principal, Row } from "./row";

const overseers: Principal[] = ["admin", "approver", "auditor"];

export const rows: Row[] = [
  { target: "GET /policy/suggestions", allowed: overseers, prepare: () => ({ shows: "most prompts" }) },
  {
    target: "POST /api/console/suggestions",
    allowed: overseers,
    prepare: () => ({ input: { last: "1m" }, shows: '"items"' }),
  },
  {
    target: "POST /api/console/replay",
    allowed: ["admin"],
    prepare: () => ({ input: { change: { kind: "roll-back", version: 0 }, last: "1m" }, shows: '"groups"' }),
  },
  {
    target: "GET /api/v1/admin/suggestions",
    allowed: ["admin token"],
    prepare: () => ({ shows: '"items"' }),
  },
  {
    target: "POST /api/v1/admin/replays",
    allowed: ["admin token"],
    prepare: () => ({ input: { rules: [], last: "1m" }, shows: '"groups"' }),
  },
  {
    target: "GET /api/v1/admin/traces/[id]/case",
    allowed: ["admin token"],
    prepare: async (world) => ({ params: { id: (await world.holdCall()).id }, shows: "shop__wipe" }),
  },
  {
    target: "exportCaseAction",
    allowed: overseers,
    prepare: async (world) => ({ input: { id: (await world.holdCall()).id }, shows: "shop__wipe" }),
  },
  {
    target: "adoptSuggestionAction",
    allowed: ["admin"],
    async prepare({ product, uniqueName }) {
      const [{ version }] = await product.sql(
        "SELECT coalesce(max(version), 0) AS version FROM policy_versions",
      );
      const rule = { name: uniqueName("rule"), tools: ["elsewhere__*"], verdict: "allow" };
      return { input: { version, rules: JSON.stringify([rule]) } };
    },
  },
];
