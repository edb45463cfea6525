export interface Workload {
  tool: string;
  /** Different for each call, so that nothing can be answered from a cache. */
  argumentsFor(call: number): { message: string };
  /** The text that the reply must hold. */
  expected(call: number): string;
}

const CUSTOMERS = JSON.stringify(
  Array.from({ length: 500 }, (_, id) => ({
    id,
    name: `Customer Number${id}`,
    email: `customer${id}@example.com`,
    phone: `010-5555-${String(id).padStart(4, "0")}`,
    address: `${id} Long Example Street, Springfield`,
    tier: id % 5 === 0 ? "VIP" : "standard",
    joined: "2026-03-14T09:26:53Z",
  })),
);

/** What the upstream answers. */
export function answerFor(tool: string, message: string): string {
  return tool === "rows" ? `{"asked":"${message}","rows":${CUSTOMERS}}` : message;
}

function workload(tool: string): Workload {
  return {
    tool,
    argumentsFor: (call) => ({ message: `hello ${call}` }),
    expected: (call) => answerFor(tool, `hello ${call}`),
  };
}

export const echo = workload("echo");
export const write = workload("write");
export const rows = workload("rows");

export const customerIds = Array.from({ length: 1000 }, (_, id) => id);
export const nameOfCustomer = (id: number) => `Customer Number${id}`;

/** Reads one customer's name, whose id is the message. */
export const lookup: Workload = {
  tool: "lookup",
  argumentsFor: (call) => ({ message: String(call % customerIds.length) }),
  expected: (call) => nameOfCustomer(call % customerIds.length),
};
