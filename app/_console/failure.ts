import { unstable_rethrow } from "next/navigation";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { getContext } from "@/lib/http/shared-context";

/**
 * Turns whatever was thrown into an error that may be shown. Next would print a foreign error's message,
 * which can quote a payload, so none is left to reach it. Next's own redirects pass through.
 */
export function toShownError(attempt: string, error: unknown): GatehouseError {
  unstable_rethrow(error);
  if (isGatehouseError(error)) return error;

  getContext().log.error(attempt, error);
  return new GatehouseError("INTERNAL_ERROR", "Something went wrong in Gatehouse. Its log has the cause.");
}
