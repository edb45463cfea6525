import { METHOD_NOT_FOUND, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { TASKS_EXTENSION_ID } from "@modelcontextprotocol/server/ext/tasks";
import { hasEnded } from "@/lib/approvals/held-call";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { Outcome } from "@/lib/gate/call";
import { collectCall } from "@/lib/gate/collect";
import { withdrawCall } from "@/lib/gate/withdraw";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Client } from "./client";
import type { Exchange } from "./exchange";
import { toolAnswerOf } from "./outcomes";
import { describeWait } from "./waiting";

// A task is a held call under another name. It has the call's id and no state of its own.

export const TASKS_CAPABILITY = { extensions: { [TASKS_EXTENSION_ID]: {} } };

const POLL_EVERY = SECOND;

const NOT_DECLARED = {
  code: ProtocolErrorCode.MissingRequiredClientCapability,
  message: `This method needs a request that declares the extension ${TASKS_EXTENSION_ID}.`,
  data: { requiredCapabilities: TASKS_CAPABILITY },
};

type Task = Awaited<ReturnType<typeof readTask>>;

export function declaresTasks({ era, capabilities }: Client): boolean {
  return era === "modern" && Object.hasOwn(objectOr(capabilities.extensions), TASKS_EXTENSION_ID);
}

/** What `tools/call` answers for a call that is held. If it has just ended, the first poll says so. */
export async function createTask(exchange: Exchange, callId: string): Promise<JsonObject> {
  return { resultType: "task", ...(await workingTask(exchange, await readTask(exchange, callId))) };
}

export const getTask = taskMethod(async (exchange, task) => {
  if (!hasEnded(task.status)) return workingTask(exchange, task);

  const outcome = await collectCall(exchange.context, exchange.caller, task.id, { waitSeconds: 0 });
  const collected = await readTask(exchange, task.id);
  // A paused agent's result is withheld. A task that had ended would never be asked for it again.
  if (!collected.deliveredAt)
    return { ...commonFields(task), status: "working", statusMessage: outcome.message ?? "" };
  return { ...commonFields(collected), ...endingOf(exchange, outcome) };
});

/** A call that has started goes on, as the specification allows. */
export const cancelTask = taskMethod(async ({ context, caller }, { id, status }) => {
  if (status === "pending" || status === "approved") await withdrawCall(context, caller, id);
  return {};
});

/** These tasks never ask for input, and answers to what was not asked are ignored. None is an approval. */
export const updateTask = taskMethod(async ({ request }) => {
  if (isJsonObject(request.params.inputResponses)) return {};
  throw new GatehouseError("INVALID_REQUEST", "params needs inputResponses, an object.");
});

function taskMethod(answer: (exchange: Exchange, task: Task) => Promise<JsonObject>) {
  return async (exchange: Exchange): Promise<void> => {
    const { client, request } = exchange;
    if (client.era === "legacy") exchange.fail({ code: METHOD_NOT_FOUND, message: "Method not found" });
    else if (!declaresTasks(client)) exchange.fail(NOT_DECLARED);
    else exchange.succeed(await answer(exchange, await readTask(exchange, request.params.taskId)));
  };
}

/** Another run's task does not exist, nor does one whose answer has been erased. */
async function readTask({ context, caller }: Exchange, id: Json | undefined) {
  const task =
    typeof id === "string" &&
    isId("call", id) &&
    (await context.db.heldCall.findUnique({
      where: { id, runId: caller.run.id },
      omit: { sealedRequest: true, sealedAnswer: true },
    }));
  if (!task || (task.endedAt && !task.eraseAt)) throw notFound("task in this run");
  return task;
}

async function workingTask({ context }: Exchange, task: Task): Promise<JsonObject> {
  return { ...commonFields(task), status: "working", statusMessage: await describeWait(context, task) };
}

function commonFields({ id, createdAt, endedAt, eraseAt }: Task): JsonObject {
  return {
    taskId: id,
    createdAt: createdAt.toISOString(),
    lastUpdatedAt: (endedAt ?? createdAt).toISOString(),
    ttlMs: eraseAt && eraseAt.getTime() - createdAt.getTime(),
    pollIntervalMs: POLL_EVERY,
  };
}

/** A refusal completes the task with an `isError` result, which clients show to the model. */
function endingOf(exchange: Exchange, outcome: Outcome): JsonObject {
  if (outcome.code === "CALL_WITHDRAWN") return { status: "cancelled", statusMessage: outcome.message ?? "" };
  const answer = toolAnswerOf(exchange, outcome);
  return "error" in answer
    ? { status: "failed", error: { ...answer.error } }
    : { status: "completed", result: { resultType: "complete", ...answer.result } };
}
