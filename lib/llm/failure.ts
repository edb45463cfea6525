import type { Context } from "@/lib/context";
import { isGatehouseError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/json/value";

/** Why a model call ended without a reply. Its message holds nothing of the request or the reply. */
export class ModelFailure extends Error {
  override readonly name = "ModelFailure";
  readonly status: number;
  readonly code: string;
  /** The provider's own error, already guarded, to pass on in place of the gate's. */
  readonly body: JsonObject | undefined;

  constructor(status: number, code: string, message: string, body?: JsonObject) {
    super(message);
    this.status = status;
    this.code = code;
    this.body = body;
  }
}

/** Any error but ours may quote a payload, so the caller learns only that there was one. */
export function toFailure({ log }: Pick<Context, "log">, error: unknown): ModelFailure {
  if (error instanceof Error && error.name === "ModelFailure") return error as ModelFailure;
  if (isGatehouseError(error)) return new ModelFailure(error.httpStatus, error.code, error.message);
  log.error("A model call", error);
  return new ModelFailure(
    503,
    "GATE_UNAVAILABLE",
    "The gate could not guard or record this call. Try again.",
  );
}

export function misbehaved(what: string): ModelFailure {
  return new ModelFailure(502, "PROVIDER_MISBEHAVED", `The provider ${what}.`);
}

export function cancelled(): ModelFailure {
  return new ModelFailure(499, "CALL_CANCELLED", "The caller left before the reply had ended.");
}
