import { customerRows, nameOfCustomer } from "./customers";

export interface Workload {
  tool: string;
  /** Different for each call, so that nothing can be answered from a cache. */
  argumentsFor(call: number): { message: string };
  /** The text that the reply must hold, from a gateway that masks or from one that does not. */
  expected(call: number, masked: boolean): string;
}

/** What the upstream answers. */
export function answerFor(tool: string, message: string, masked = false): string {
  if (tool !== "rows") return message;
  return `{"asked":"${message}","rows":${customerRows(Number(message.split(" ")[1]), masked)}}`;
}

function workload(tool: string): Workload {
  return {
    tool,
    argumentsFor: (call) => ({ message: `hello ${call}` }),
    expected: (call, masked) => answerFor(tool, `hello ${call}`, masked),
  };
}

export const echo = workload("echo");
export const write = workload("write");
export const rows = workload("rows");

export const customerIds = Array.from({ length: 1000 }, (_, id) => id);

/** Reads one customer's name, whose id is the message. */
export const lookup: Workload = {
  tool: "lookup",
  argumentsFor: (call) => ({ message: String(call % customerIds.length) }),
  expected: (call, masked) => nameOfCustomer(call % customerIds.length, masked),
};
