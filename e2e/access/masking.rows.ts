import type { Row } from "./row";

export const rows: Row[] = [
  {
    target: "GET /api/v1/admin/masking",
    allowed: ["admin token"],
    prepare: () => ({ shows: "exceptionCount" }),
  },
];
