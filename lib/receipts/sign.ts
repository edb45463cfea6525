import { createPublicKey } from "node:crypto";
import { calculateJwkThumbprint, type JWK, SignJWT } from "jose";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import type { Keys } from "@/lib/crypto/keys";
import { CredentialMask } from "@/lib/masking/credential-mask";
import { type Binding, RECEIPT_ALGORITHM, RECEIPT_TYPE, type ReceiptClaims } from "./format";

const LIFETIME_SECONDS = 60;

type Signatory = Pick<Context, "keys" | "clock" | "site">;
type CallClaims = Omit<ReceiptClaims, "iss" | "iat" | "exp">;

export async function publicJwk({ signing }: Keys): Promise<JWK> {
  const jwk = createPublicKey(signing).export({ format: "jwk" }) as JWK;
  return { ...jwk, kid: await calculateJwkThumbprint(jwk), alg: RECEIPT_ALGORITHM, use: "sig" };
}

/** Signs a receipt for each request of one approved call, and hides them in whatever comes back. */
export class Receipts {
  readonly #context: Signatory;
  readonly #claims: CallClaims;
  readonly #masks: CredentialMask[] = [];

  constructor(context: Signatory, claims: CallClaims) {
    this.#context = context;
    this.#claims = claims;
  }

  async sign(binding: Binding): Promise<string> {
    const { keys, clock, site } = this.#context;
    const { kid } = await publicJwk(keys);
    const iat = Math.floor(clock.now() / SECOND);
    const receipt = await new SignJWT({
      iss: site.url,
      ...this.#claims,
      ...binding,
      iat,
      exp: iat + LIFETIME_SECONDS,
    })
      .setProtectedHeader({ alg: RECEIPT_ALGORITHM, typ: RECEIPT_TYPE, kid })
      .sign(keys.signing);

    const [_header, ...parts] = receipt.split(".");
    this.#masks.push(new CredentialMask([receipt, ...parts]));
    return receipt;
  }

  hideIn<Value>(value: Value): Value {
    return this.#masks.reduce((hidden, mask) => mask.hideIn(hidden), value);
  }
}
