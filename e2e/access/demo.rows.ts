import type { Row } from "./row";

/** Outside the demo's workspace its pages do not exist. demo.spec.ts tries them inside it. */
export const rows: Row[] = [
  { target: "GET /demo", allowed: [], prepare: () => ({ shows: "invented company" }) },
  { target: "GET /demo/enter", allowed: [], prepare: () => ({ shows: "Opening the demo" }) },
];
