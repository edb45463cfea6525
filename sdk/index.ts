import { Gatehouse } from "./client";

export type { ExactNumber, Json, JsonObject } from "@/lib/json/value";
export { RECEIPT_HEADER, RECEIPT_META_KEY, type ReceiptClaims } from "@/lib/receipts/format";
export { type Expectation, receiptKeys, verifyReceipt } from "@/lib/receipts/verify";
export type { RegisteredTool } from "@/lib/wire/client-calls";
export type { RequestOutcome } from "@/lib/wire/tool-requests";
export { Gatehouse, type GatehouseOptions } from "./client";
export type { InputSchema, RunContext, ToolOptions } from "./definition";
export {
  GateError,
  PendingError,
  RefusedError,
  RequestError,
  ResultWithheldError,
  ToolFailedError,
} from "./errors";
export type { CallOptions, CallResult } from "./gate-calls";
export type { GatedTool, Invocation, Run, UseOptions } from "./gated-tool";
export type { LocalTool } from "./local-tool";
export type { AsJson } from "./results";
export type { Pending, WaitOptions } from "./waiting";

/** The client that `GATEHOUSE_URL`, `GATEHOUSE_TOKEN` and `GATEHOUSE_SOURCE` describe. */
export const gatehouse: Gatehouse = new Gatehouse();

/** `gatehouse.tool`. */
export const tool: Gatehouse["tool"] = (options) => gatehouse.tool(options);
