import { unstable_rethrow } from "next/navigation";
import type { GatehouseError } from "@/lib/core/errors";
import { toOwnError } from "@/lib/http/failure";
import { getContext } from "@/lib/http/shared-context";

/**
 * Turns whatever was thrown into an error that may be shown. Next would print a foreign error's message,
 * which can quote a payload, so none is left to reach it. Next's own redirects pass through.
 */
export function toShownError(attempt: string, error: unknown): GatehouseError {
  unstable_rethrow(error);
  return toOwnError(getContext().log, attempt, error);
}
