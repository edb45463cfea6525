import { type JsonObject, objectOr } from "@/lib/json/value";
import { ModelFailure } from "../../failure";
import { anthropicError } from "../wire";

const NOT_KEPT = {
  status: 400,
  code: "INVALID_REQUEST",
  message: "`thread` continues a history that the gate cannot guard. Send the whole conversation.",
};

/**
 * A request that continues a thread has neither the system prompt, nor the tools, nor what the user typed. So no
 * thread is started, and the official client, told that its thread is lost, sends everything again by itself.
 */
export function declineThread(request: JsonObject): void {
  if (!request.thread) return;
  if (objectOr(request.thread).type === "create") {
    delete request.thread;
    return;
  }
  const body = anthropicError(NOT_KEPT);
  objectOr(body.error).details = { error_code: "thread_not_found" };
  throw new ModelFailure(NOT_KEPT.status, NOT_KEPT.code, NOT_KEPT.message, body);
}
