import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import type { Log } from "@/lib/core/log";
import { asOutage } from "@/lib/db/outage";

/** Any error but ours may quote a payload, so it is logged, and the caller learns only what kind it was. */
export function toOwnError(log: Log, attempt: string, error: unknown): GatehouseError {
  if (isGatehouseError(error)) return error;
  log.error(attempt, error);
  return (
    asOutage(error) ??
    new GatehouseError("INTERNAL_ERROR", "Something went wrong in Gatehouse. Its log has the cause.")
  );
}
