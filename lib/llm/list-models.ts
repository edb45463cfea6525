import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { answerWith } from "@/lib/gate/messages";
import { refuseModelCall } from "@/lib/gate/model-call";
import type { HttpRequest } from "@/lib/http/exchange";
import type { JsonObject } from "@/lib/json/value";
import { modelAccessOf } from "@/lib/models/models";
import { objectsIn, textOr } from "./dialects/reading";
import { ModelFailure } from "./failure";
import { readWhole } from "./provider/reading";

/** Anthropic lists twenty unless it is asked for more. */
const ALL_AT_ONCE = "limit=1000";

/** The provider's own list, with only the models that the agent may use. */
export async function listModels(
  context: Context,
  caller: Caller,
  request: HttpRequest,
): Promise<JsonObject> {
  const { provider: name = "" } = request.params;
  const { models } = caller.snapshot;
  const provider = models.providers.get(name);
  if (!provider || !modelAccessOf(models, caller.agent.id).whitelist.coversAnyUnder(`${name}/`))
    throw notGranted(403);

  const query = provider.api === "anthropic" ? ALL_AT_ONCE : undefined;
  const sent = { path: "models", query, header: (header: string) => request.header(header) };
  const exchange = context.llm.providers.send(provider, sent, context.limits);
  request.left.addEventListener("abort", exchange.cancel);
  const reading = { provider, mostBytes: context.limits.resultBytes, guardText: String };
  const list = await readWhole(exchange, await exchange.head(), reading).finally(exchange.cancel);

  const data = objectsIn(list.data).filter(
    ({ id }) => !refuseModelCall(caller, { provider: name, model: textOr(id) }),
  );
  if (provider.api !== "anthropic") return { object: "list", data };
  return { data, has_more: false, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
}

export async function getModel(context: Context, caller: Caller, request: HttpRequest, id: string) {
  const { data } = await listModels(context, caller, request);
  const model = objectsIn(data).find((listed) =>
    [listed.id, encodeURIComponent(textOr(listed.id).toWellFormed())].includes(id),
  );
  if (!model) throw notGranted(404);
  return model;
}

function notGranted(status: number): ModelFailure {
  return new ModelFailure(
    status,
    "MODEL_NOT_GRANTED",
    answerWith("denied", "MODEL_NOT_GRANTED").message ?? "",
  );
}
