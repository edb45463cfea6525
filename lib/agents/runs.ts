import { z } from "zod";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import type { Run } from "@/lib/core/run";
import type { Keys } from "@/lib/crypto/keys";
import { jsonObjectSchema } from "@/lib/json/schema";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";

export const RUN_TOKEN_PREFIX = "ghr_";
const BOUND_TO = "run token";
/** The token carries the claims, and has to fit in a header. */
const MAX_CLAIMS_BYTES = 4096;

interface RunToken {
  run: Run & { expiresAt: number };
  /** Ties the run to the token that minted it, so that rotating or revoking that ends the run too. */
  mintedBy: string;
}

export const runRequestSchema = z.strictObject({
  subject: z.string().min(1).max(256).describe("The end user that the run acts for."),
  claims: jsonObjectSchema.optional(),
});

/** The token is the run itself, encrypted, so every process can read it and no subject is stored. */
export async function startRun(
  context: Context,
  caller: { agent: { id: string; tokenHash: string | null }; run: Run },
  input: unknown,
): Promise<{ token: string; expiresAt: string }> {
  const { agent } = caller;
  if (caller.run.id !== agent.id || !agent.tokenHash) {
    throw new GatehouseError("FORBIDDEN", "A run token cannot start another run. Use the agent's own token.");
  }
  const { subject, claims } = parseInput(runRequestSchema, input);
  if (claims && Buffer.byteLength(stringifyJson(claims)) > MAX_CLAIMS_BYTES) {
    throw new GatehouseError("INVALID_REQUEST", `claims: may take at most ${MAX_CLAIMS_BYTES} bytes`);
  }

  const now = context.clock.now();
  const run = { id: newId("run", now), subject, claims, expiresAt: now + context.limits.runSeconds * SECOND };
  const expiresAt = new Date(run.expiresAt).toISOString();
  await context.recorder.append({
    kind: "run.started",
    agentId: agent.id,
    runId: run.id,
    data: { subjectDigest: context.keys.digest("payload", subject), expiresAt },
  });

  const contents: RunToken = { run, mintedBy: agent.tokenHash };
  const sealed = context.keys.seal(BOUND_TO, stringifyJson(contents));
  return { token: RUN_TOKEN_PREFIX + Buffer.from(sealed).toString("base64url"), expiresAt };
}

/** Undefined for a token that this installation did not mint. Its expiry is not checked here. */
export function readRunToken(keys: Keys, token: string): RunToken | undefined {
  const text = keys.tryOpen(BOUND_TO, Buffer.from(token.slice(RUN_TOKEN_PREFIX.length), "base64url"));
  return text === undefined ? undefined : parseStored<RunToken>(text);
}
