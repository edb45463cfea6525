import { createSecretKey, hkdfSync, type KeyObject, randomBytes } from "node:crypto";
import { GatehouseError, setupFailed } from "@/lib/core/errors";
import { decrypt, encrypt, type Sealed } from "./cipher";
import { Hmac } from "./hmac";
import { toSigningKey } from "./signing-key";

/** Each purpose has its own key, so a digest made for one is useless for another. */
type DigestPurpose =
  | "chain"
  | "payload"
  | "passage"
  | "token"
  | "oauth"
  | "session"
  | "throttle"
  | "flow"
  | "pseudonym"
  | "demo";

const ROOT_KEY = "root key";

/** Every key of one installation. They derive from a root key that only the master key can unseal. */
export class Keys {
  /** The Ed25519 key that signs receipts. */
  readonly signing: KeyObject;
  /** The Ed25519 key that signs checkpoints of the log. */
  readonly checkpointSigning: KeyObject;
  readonly #root: string;
  readonly #sealing: KeyObject;
  readonly #hmacs = new Map<DigestPurpose, Hmac>();

  private constructor(root: string) {
    this.#root = root;
    this.#sealing = deriveKey(root, "seal");
    this.signing = toSigningKey(deriveKey(root, "receipt"));
    this.checkpointSigning = toSigningKey(deriveKey(root, "checkpoint"));
  }

  static createSealedRoot(masterKey: string): Sealed {
    return encrypt(deriveKey(masterKey, ROOT_KEY), ROOT_KEY, randomBytes(32).toString("hex"));
  }

  static unseal(masterKey: string, sealedRoot: Uint8Array): Keys {
    const root = decrypt(deriveKey(masterKey, ROOT_KEY), ROOT_KEY, sealedRoot);
    if (root === undefined) {
      throw setupFailed(
        "The master key is not the one that this database was set up with. Set GATEHOUSE_SECRET to that key.",
      );
    }
    return new Keys(root.toString());
  }

  /** HMAC-SHA-256 in base64url. Without the key, guessing the text does not confirm it. */
  digest(purpose: DigestPurpose, text: string): string {
    let hmac = this.#hmacs.get(purpose);
    if (!hmac) {
      hmac = new Hmac(deriveKey(this.#root, purpose).export());
      this.#hmacs.set(purpose, hmac);
    }
    return hmac.of(text);
  }

  /** `boundTo` names the row and column, so that sealed bytes cannot be moved to another. */
  seal(boundTo: string, text: string | Uint8Array): Sealed {
    return encrypt(this.#sealing, boundTo, text);
  }

  /** For bytes from outside, which may be forged. */
  tryOpen(boundTo: string, sealed: Uint8Array): string | undefined {
    return decrypt(this.#sealing, boundTo, sealed)?.toString();
  }

  open(boundTo: string, sealed: Uint8Array): string {
    return this.openBytes(boundTo, sealed).toString();
  }

  openBytes(boundTo: string, sealed: Uint8Array): Buffer {
    const bytes = decrypt(this.#sealing, boundTo, sealed);
    if (bytes === undefined) {
      throw new GatehouseError(
        "INTERNAL_ERROR",
        `The stored ${boundTo} was altered and cannot be decrypted.`,
      );
    }
    return bytes;
  }
}

function deriveKey(secret: string, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync("sha256", secret, "gatehouse", purpose, 32)));
}
