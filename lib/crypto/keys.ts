import { createSecretKey, hkdfSync, type KeyObject, randomBytes } from "node:crypto";
import { GatehouseError, setupFailed } from "@/lib/core/errors";
import { decrypt, encrypt, type Sealed } from "./cipher";
import { Hmac } from "./hmac";
import { toSigningKey } from "./signing-key";

/**
 * Each purpose has its own key, so a digest made for one is useless for another. A digest that is stored and looked
 * up again has to keep the first root for good. One that proves something must not, since that root may have leaked.
 */
const DIGEST_ROOTS = {
  chain: "newest",
  oauth: "newest",
  pseudonym: "newest",
  session: "newest",
  demo: "first",
  flow: "first",
  passage: "first",
  payload: "first",
  throttle: "first",
  token: "first",
} as const;

type DigestPurpose = keyof typeof DIGEST_ROOTS;

const ROOT_KEY = "root key";

/**
 * Every key of one installation. They derive from root keys that only the master key can unseal. Each rotation adds
 * a root, which writes from then on, while the former ones still read what they wrote.
 */
export class Keys {
  /** The Ed25519 key that signs receipts. */
  readonly signing: KeyObject;
  /** These keys as they were before the last rotation. */
  readonly former: Keys | undefined;
  readonly #root: string;
  readonly #sealing: KeyObject;
  readonly #checkpointSigning: KeyObject;
  readonly #hmacs = new Map<DigestPurpose, Hmac>();
  /** As the database holds them. */
  readonly #sealedRoots: Uint8Array;
  #isReplaced = false;

  /** `roots` start with the newest. */
  private constructor([root = "", ...formerRoots]: string[], sealedRoots: Uint8Array) {
    this.#root = root;
    this.#sealedRoots = sealedRoots;
    this.#sealing = deriveKey(root, "seal");
    this.#checkpointSigning = toSigningKey(deriveKey(root, "checkpoint"));
    this.signing = toSigningKey(deriveKey(root, "receipt"));
    this.former = formerRoots.length > 0 ? new Keys(formerRoots, sealedRoots) : undefined;
  }

  /** With `former` keys, this is a rotation. */
  static createSealedRoot(masterKey: string, former?: Keys): Sealed {
    const roots = [randomBytes(32).toString("hex"), ...(former?.lineage.map((keys) => keys.#root) ?? [])];
    return encrypt(deriveKey(masterKey, ROOT_KEY), ROOT_KEY, roots.join(" "));
  }

  static tryUnseal(masterKey: string, sealedRoots: Uint8Array): Keys | undefined {
    const roots = decrypt(deriveKey(masterKey, ROOT_KEY), ROOT_KEY, sealedRoots);
    return roots && new Keys(roots.toString().split(" "), sealedRoots);
  }

  static unseal(masterKey: string, sealedRoots: Uint8Array): Keys {
    const keys = Keys.tryUnseal(masterKey, sealedRoots);
    if (keys) return keys;
    throw setupFailed(
      "The master key is not the one that this database was set up with, or last rotated to. Set GATEHOUSE_SECRET to that key.",
    );
  }

  /** These, and then all former ones. */
  get lineage(): Keys[] {
    return [this, ...(this.former?.lineage ?? [])];
  }

  /** The Ed25519 key that signs checkpoints of the log. */
  get checkpointSigning(): KeyObject {
    this.#refuseIfReplaced();
    return this.#checkpointSigning;
  }

  /** Once the database is seen to hold other roots, these keys seal, digest and sign nothing more. */
  confirm(storedRoots: Uint8Array): void {
    this.#isReplaced ||= Buffer.compare(storedRoots, this.#sealedRoots) !== 0;
    this.#refuseIfReplaced();
  }

  /** HMAC-SHA-256 in base64url. Without the key, guessing the text does not confirm it. */
  digest(purpose: DigestPurpose, text: string): string {
    this.#refuseIfReplaced();
    let hmac = this.#hmacs.get(purpose);
    if (!hmac) {
      const owner = DIGEST_ROOTS[purpose] === "newest" ? this : (this.lineage.at(-1) ?? this);
      hmac = new Hmac(deriveKey(owner.#root, purpose).export());
      this.#hmacs.set(purpose, hmac);
    }
    return hmac.of(text);
  }

  /** `boundTo` names the row and column, so that sealed bytes cannot be moved to another. */
  seal(boundTo: string, text: string | Uint8Array): Sealed {
    this.#refuseIfReplaced();
    return encrypt(this.#sealing, boundTo, text);
  }

  /** For bytes from outside, which may be forged. Former keys do not count, since they may have leaked. */
  tryOpen(boundTo: string, sealed: Uint8Array): string | undefined {
    return decrypt(this.#sealing, boundTo, sealed)?.toString();
  }

  open(boundTo: string, sealed: Uint8Array): string {
    return this.openBytes(boundTo, sealed).toString();
  }

  openBytes(boundTo: string, sealed: Uint8Array): Buffer {
    const bytes = decrypt(this.#sealing, boundTo, sealed) ?? this.former?.openBytes(boundTo, sealed);
    if (bytes === undefined) {
      throw new GatehouseError(
        "INTERNAL_ERROR",
        `The stored ${boundTo} was altered and cannot be decrypted.`,
      );
    }
    return bytes;
  }

  #refuseIfReplaced(): void {
    if (!this.#isReplaced) return;
    throw new GatehouseError(
      "GATE_UNAVAILABLE",
      "The master key was rotated. Restart this Gatehouse with the new GATEHOUSE_SECRET.",
    );
  }
}

export function deriveKey(secret: string, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync("sha256", secret, "gatehouse", purpose, 32)));
}
