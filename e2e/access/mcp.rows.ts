import type { Row } from "./row";

const allowed = ["agent", "run"] as const;
const headers = { accept: "application/json, text/event-stream", "mcp-protocol-version": "2025-11-25" };

export const rows: Row[] = [
  {
    target: "POST /api/mcp",
    allowed,
    prepare: ({ uniqueName }) => {
      const echo = uniqueName("echo");
      const params = { name: "shop__look", arguments: { m: echo } };
      return { headers, input: { jsonrpc: "2.0", id: 1, method: "tools/call", params }, shows: echo };
    },
  },
  { target: "GET /api/mcp", allowed, prepare: () => ({ headers }) },
  { target: "DELETE /api/mcp", allowed, prepare: () => ({ headers, status: 405, shows: "need no ending" }) },
];
