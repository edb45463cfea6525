import { everyone, type Row } from "./row";

export const rows: Row[] = [
  { target: "GET /api/v1/openapi.json", allowed: everyone, prepare: () => ({ shows: '"paths"' }) },
];
