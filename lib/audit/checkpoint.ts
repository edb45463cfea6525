import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { z } from "zod";
import { GatehouseError } from "@/lib/core/errors";
import { canonicalJson, digestJson } from "@/lib/json/canonical";
import { tryParseJson } from "@/lib/json/parse";
import { markSchema, sha256 } from "./mark";

const FORMAT = "gatehouse-checkpoint/1";
const KEY_PREFIX = "ed25519:";

const chainSchema = z.strictObject({
  id: z.string(),
  start: markSchema.optional().describe("Retention has deleted the calls up to here."),
  head: markSchema,
  broken: z.literal(true).optional().describe("The record after `head` was found altered or missing."),
});

const keySchema = z.string().regex(/^ed25519:[0-9a-f]{64}$/);

export const checkpointSchema = z.strictObject({
  format: z.literal(FORMAT),
  number: z.int32().min(1),
  at: z.iso.datetime(),
  previous: z.string().nullable().describe("The SHA-256 of the canonical JSON of the checkpoint before it."),
  retention: z
    .strictObject({ days: z.int32(), since: z.iso.datetime() })
    .optional()
    .describe("The period that the log last recorded, if it was ever changed."),
  chains: z.array(chainSchema),
  key: keySchema,
  succeeds: z
    .array(z.strictObject({ key: keySchema, signature: z.string() }))
    .optional()
    .describe("The keys from before each rotation. Each signs `gatehouse-successor/1`, a space and `key`."),
  signature: z.string().describe("Ed25519, in hex, over the canonical JSON (RFC 8785) of all else."),
});

export type Checkpoint = z.output<typeof checkpointSchema>;
export type ChainState = z.output<typeof chainSchema>;
export type Statement = Pick<Checkpoint, "chains" | "retention">;

export function publicKeyOf(signingKey: KeyObject): string {
  const { x = "" } = createPublicKey(signingKey).export({ format: "jwk" });
  return KEY_PREFIX + Buffer.from(x, "base64url").toString("hex");
}

export function fingerprintOf(publicKey: string): string {
  return `sha256:${sha256(publicKey)}`;
}

export function signCheckpoint(
  signingKey: KeyObject,
  { chains, retention }: Statement,
  previous: Checkpoint | undefined,
  { number, now, formerKeys }: { number: number; now: number; formerKeys?: KeyObject[] },
): Checkpoint {
  const key = publicKeyOf(signingKey);
  const succeeds = formerKeys?.map((former) => ({
    key: publicKeyOf(former),
    signature: signText(former, handOverTo(key)),
  }));
  const body: Omit<Checkpoint, "signature"> = {
    format: FORMAT,
    number,
    at: new Date(now).toISOString(),
    previous: previous ? digestJson(previous) : null,
    ...(retention && { retention }),
    chains,
    key,
    ...(succeeds && { succeeds }),
  };
  return { ...body, signature: signText(signingKey, canonicalJson(body)) };
}

/** Tells only that the key which it names has signed it. Whose key that is has to be known otherwise. */
export function isSigned({ signature, ...body }: Checkpoint): boolean {
  return isSignature(body.key, canonicalJson(body), signature);
}

/** Whether `key` is the checkpoint's own, or has handed over to that. */
export function descendsFrom(checkpoint: Checkpoint, key: string): boolean {
  const former = checkpoint.succeeds?.find((entry) => entry.key === key);
  return (
    key === checkpoint.key ||
    (former !== undefined && isSignature(key, handOverTo(checkpoint.key), former.signature))
  );
}

function handOverTo(key: string): string {
  return `gatehouse-successor/1 ${key}`;
}

function signText(signingKey: KeyObject, text: string): string {
  return sign(null, Buffer.from(text), signingKey).toString("hex");
}

function isSignature(publicKey: string, text: string, signature: string): boolean {
  const x = Buffer.from(publicKey.slice(KEY_PREFIX.length), "hex").toString("base64url");
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
  return verify(null, Buffer.from(text), key, Buffer.from(signature, "hex"));
}

export function tryParseCheckpoint(text: string): Checkpoint | undefined {
  return checkpointSchema.safeParse(tryParseJson(text.trim())).data;
}

/** For a file that a person has kept. */
export function readSavedCheckpoint(text: string): Checkpoint {
  refuseUtf16(text, "The saved checkpoint");
  const checkpoint = tryParseCheckpoint(text);
  if (!checkpoint) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "The saved checkpoint is not one whole checkpoint in JSON, as `gatehouse audit checkpoint` prints it.",
    );
  }
  if (!isSigned(checkpoint)) {
    throw new GatehouseError("INVALID_REQUEST", "The saved checkpoint was changed after it was signed.");
  }
  return checkpoint;
}

/** Windows PowerShell writes it when output is redirected. */
export function refuseUtf16(start: string, subject: string): void {
  if (start.includes("\0")) {
    throw new GatehouseError("INVALID_REQUEST", `${subject} is UTF-16 or binary. Save it as UTF-8 text.`);
  }
}
