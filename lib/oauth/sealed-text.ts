import type { Keys } from "@/lib/crypto/keys";

/** A value that travels through a client or a browser, and that every replica can read back. */
export function sealText(keys: Keys, boundTo: string, value: unknown): string {
  return Buffer.from(keys.seal(boundTo, JSON.stringify(value))).toString("base64url");
}

/** Undefined for anything that this installation did not seal for this purpose. */
export function openText<Value>(keys: Keys, boundTo: string, text: string): Value | undefined {
  const json = keys.tryOpen(boundTo, Buffer.from(text, "base64url"));
  return json === undefined ? undefined : JSON.parse(json);
}
