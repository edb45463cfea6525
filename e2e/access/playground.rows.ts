import type { Row } from "./row";

export const rows: Row[] = [
  { target: "GET /playground", allowed: ["admin"] },
  {
    target: "POST /api/console/playground",
    allowed: ["admin"],
    prepare: ({ agentId }) => ({
      input: { chat: "1", agentId, provider: "nowhere", model: "any", system: "", text: "Hello" },
      shows: "NOT_FOUND",
    }),
  },
];
