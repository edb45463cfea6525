import { z } from "zod";
import { consoleLines, type Listener } from "@/lib/api/console-lines";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { jsonText } from "@/lib/policy/edit";
import { trialCaller } from "@/lib/trial/caller";
import { act } from "./act";
import { askModel } from "./ask-model";
import { LONGEST_MESSAGE, LONGEST_PROMPT, MOST_STEPS } from "./defaults";
import type { ChatEvent, Ending } from "./events";
import { formats, type Observation } from "./formats";
import { toolsFor } from "./setup";
import type { Sitting } from "./sitting";

/** Of the calls that one turn of the model proposes, the rest are not made. */
const MOST_CALLS = 8;
const TOO_MANY = `TOO_MANY_CALLS: This call was not made. Make at most ${MOST_CALLS} calls at a time.`;

const message = z.strictObject({
  /** Chosen by the browser. Each chat is a run. */
  chat: z.string().min(1).max(64),
  agentId: z.string(),
  provider: z.string(),
  model: z.string().trim().min(1, "is required").max(200),
  system: z.string().trim().max(LONGEST_PROMPT),
  history: z.array(jsonText).default([]),
  text: z.string().trim().min(1, "is required").max(LONGEST_MESSAGE),
});

export const consoleChat = consoleLines("try tools", answerMessage);

/** Acts, observes and answers: the model is asked until it calls no more tools. Nothing of the chat is stored. */
export async function answerMessage(
  context: Context,
  actor: Actor,
  input: unknown,
  listener: Listener<ChatEvent>,
): Promise<Ending> {
  authorize(actor, "try tools");
  const { chat, agentId, provider: name, model, system, history, text } = parseInput(message, input);
  const { signal, tell } = listener;
  const caller = () => trialCaller(context, actor, { agentId }, `playground ${chat}`);
  const sitting: Sitting = { ...listener, context, actor, caller };
  const provider = (await caller()).snapshot.models.providers.get(name);
  if (!provider) throw notFound("provider");

  const format = formats[provider.api];
  const messages = (history as Json[]).flat();
  let fresh: Json[] = [{ role: "user", content: text }];
  let steps = 0;
  for (let turn = 0; turn < MOST_STEPS && !signal.aborted; turn++) {
    const { snapshot, agent } = await caller();
    const tools = toolsFor(snapshot, agent);
    const request = format.request({ model, system, messages: [...messages, ...fresh], tools });
    const answer = await askModel(sitting, steps++, provider, request);
    if ("failure" in answer) return { ranOutOfSteps: false, ...answer };
    const reply = format.read(answer.reply);
    if (reply.text) tell({ said: reply.text });

    const observations: Observation[] = [];
    for (const call of reply.calls) {
      if (signal.aborted) return { ranOutOfSteps: false };
      const isAllowed = observations.length < MOST_CALLS;
      observations.push(
        isAllowed ? await act(sitting, steps++, call) : { id: call.id, text: TOO_MANY, isError: true },
      );
    }
    // Providers refuse an empty message in the history.
    if (reply.text || observations.length > 0) fresh.push(reply.message);
    if (observations.length > 0) fresh.push(...format.results(observations));
    tell({ history: stringifyJson(fresh) });
    if (observations.length === 0) return { ranOutOfSteps: false };
    messages.push(...fresh);
    fresh = [];
  }
  return { ranOutOfSteps: !signal.aborted };
}
