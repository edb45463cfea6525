import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import {
  type AdmittedModelCall,
  admitModelCall,
  type RefusedModelCall,
  refuseModelCall,
} from "@/lib/gate/model-call";
import { modelAccessOf } from "@/lib/models/models";
import { CONTRACT_HEADER, JSON_MODE, type ReplyTerms, replyTermsFor } from "../contracts/select";
import type { Conversation } from "../dialects/dialect";
import { malformed } from "../dialects/reading";
import { ModelFailure } from "../failure";
import { Ingress } from "../guard/ingress";
import type { OutputGuard } from "../guard/output";
import { isHookedSession, SESSION_HEADER } from "../tools/hooked-sessions";
import { settleResults } from "../tools/results";
import { NO_STORED_CALLS, recallCalls } from "../tools/threads";
import { SOURCE_HEADER, Toolbox } from "../tools/toolbox";
import { factsOf, latestUserTexts } from "./facts";
import { guardRequest } from "./guard-request";
import type { TurnRequest } from "./request";
import { openReasoning } from "./seals";
import type { ModelTrace } from "./trace";

/** A call that may go to its provider. The request's body is by now what the provider gets. */
export interface Prepared extends AdmittedModelCall {
  conversation: Conversation;
  toolbox: Toolbox;
  output: OutputGuard;
  terms: ReplyTerms | undefined;
  /** The pseudonyms of what the user typed, if the provider may keep the history. */
  typed: string[] | undefined;
}

const LONGEST_MODEL_NAME = 512;

/** All that happens before a token is spent. Rejects if the call must go no further. */
export async function prepare(
  context: Context,
  caller: Caller,
  request: TurnRequest,
  trace: ModelTrace,
): Promise<Prepared> {
  const { dialect, provider, body } = request;
  const { agent, run, snapshot } = caller;
  const { stopwatch } = trace;
  const model = modelOf(request);

  const refused = refuseModelCall(caller, { provider, model });
  if (refused?.code !== "MODEL_NOT_GRANTED" && snapshot.models.providers.has(provider))
    trace.name(provider, model);
  stopwatch.lap("grant", refused ? "not granted" : "granted");
  if (refused) throw refusal(trace, refused);

  const conversation = dialect.read(body, (text) => openReasoning(context.keys, agent.id, text));
  const { parts, tools, schema } = conversation;
  const asked = {
    header: request.header(CONTRACT_HEADER),
    ownSchema: schema === "any object" ? JSON_MODE : schema,
  };
  const pendingTerms = request.countPath ? undefined : replyTermsFor(snapshot.models, agent.id, asked);
  const terms = pendingTerms && (await pendingTerms);
  stopwatch.lap("schema", "valid");

  const session = request.header(SESSION_HEADER);
  const toolbox = new Toolbox(context, caller, tools, {
    chosenSource: request.header(SOURCE_HEADER),
    isHooked: session !== undefined && (await isHookedSession(context, caller, session)),
  });
  if (tools.length > 0) await toolbox.offerDeclared();
  const thread = dialect.threads?.continued(body);
  const stored = thread ? await recallCalls(context, agent.id, thread) : NO_STORED_CALLS;
  const results = parts.some(({ kind }) => kind === "result")
    ? await settleResults(context, caller, { parts, toolbox, storedNames: stored.names })
    : undefined;

  const { content } = modelAccessOf(snapshot.models, agent.id);
  const { quotable } = snapshot.models;
  const ingress = new Ingress(context, { runId: run.id, agent: agent.name, provider, content, quotable });
  const userTexts = latestUserTexts(parts);
  if (stored.typed?.length) await ingress.recallTyped(stored.typed);
  await guardRequest(ingress, parts, toolbox, results);
  if (stored.standIns.length > 0) dialect.threads?.prepend(body, stored.standIns);
  trace.noteIngress(ingress, tools.length > 0 || dialect.threads !== undefined);
  stopwatch.lap("ingress", ingress.blockedBy ? "blocked" : trace.model.input?.masked ? "masked" : "passed");
  if (ingress.blockedBy) {
    const message = `The request holds a type of data (${ingress.blockedBy}) that may not go to this provider.`;
    throw new ModelFailure(403, "REQUEST_BLOCKED", message);
  }

  const facts = () => factsOf(request, conversation, userTexts, ingress.summary);
  const admission = await admitModelCall(context, caller, { provider, model, facts });
  stopwatch.lap("decide", admission.details.verdict ?? "allow");
  if (!admission.admitted) throw refusal(trace, admission);
  trace.noteDecision(admission.details);
  const typed = dialect.threads && ingress.typedPseudonyms;
  return { conversation, toolbox, output: ingress.output(), terms, typed, ...admission };
}

function modelOf({ body }: TurnRequest): string {
  const { model, stream } = body;
  if (typeof model !== "string" || model === "" || model.length > LONGEST_MODEL_NAME) {
    throw malformed("model", "must name a model");
  }
  // A lenient provider might stream where the gate expects a whole reply.
  if (typeof (stream ?? false) !== "boolean") throw malformed("stream", "must be true or false");
  return model;
}

function refusal(trace: ModelTrace, { httpStatus, code, message, details }: RefusedModelCall): ModelFailure {
  trace.noteDecision(details);
  return new ModelFailure(httpStatus, code, message);
}
