import { people, type Row } from "./row";

const pages = [
  "overview",
  "growth",
  "growth/events",
  "growth/grants",
  "fatigue",
  "fatigue/decisions",
  "fatigue/prompts",
];

export const rows: Row[] = [
  ...pages.map((page) => ({ target: `GET /${page}`, allowed: people })),
  {
    target: "GET /api/console/export/[dashboard]/[sheet]",
    allowed: people,
    prepare: () => ({ params: { dashboard: "overview", sheet: "verdicts" }, shows: '"Allowed"' }),
  },
  { target: "revokeUnusedAction", allowed: ["admin"], prepare: () => ({ input: { expected: 0 } }) },
];
