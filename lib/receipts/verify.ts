// For the other end of a call. It imports nothing of the server.
import { createRemoteJWKSet, type JWTVerifyGetKey, jwtVerify } from "jose";
import {
  bindMcp,
  bindWeb,
  JWKS_PATH,
  type McpRequest,
  RECEIPT_ALGORITHM,
  RECEIPT_TYPE,
  type ReceiptClaims,
  type WebRequest,
} from "./format";

const CLOCK_TOLERANCE_SECONDS = 5;

export type Expectation = {
  /** From `receiptKeys`. */
  keys: JWTVerifyGetKey;
  /** This source's name in Gatehouse. */
  source: string;
  now?: Date;
} & ({ mcp: McpRequest } | { http: WebRequest });

/** Fetches an installation's public keys when they are first needed, and keeps them. Make it once. */
export function receiptKeys(gatehouseUrl: string): JWTVerifyGetKey {
  return createRemoteJWKSet(new URL(JWKS_PATH, gatehouseUrl));
}

/** Resolves with a receipt's claims if it is genuine, current, and made for this source and this very request. */
export async function verifyReceipt(receipt: unknown, expected: Expectation): Promise<ReceiptClaims> {
  if (typeof receipt !== "string") throw new Error("The request has no receipt.");
  // Without an audience, the library would accept every source's receipts.
  if (!expected.source) throw new TypeError("source must be this source's name in Gatehouse.");

  const { payload } = await jwtVerify<ReceiptClaims>(receipt, expected.keys, {
    algorithms: [RECEIPT_ALGORITHM],
    typ: RECEIPT_TYPE,
    audience: expected.source,
    requiredClaims: ["exp", "jti", "approvers"],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
    currentDate: expected.now,
  });
  const binding = "mcp" in expected ? bindMcp(expected.mcp) : bindWeb(expected.http);
  for (const [claim, value] of Object.entries(binding)) {
    if (payload[claim] !== value)
      throw new Error(`The receipt is for another request: its ${claim} differs.`);
  }
  return payload;
}
