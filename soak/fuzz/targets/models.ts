import { parseJson } from "@/lib/json/parse";
import { isJsonObject, type JsonObject, objectOr } from "@/lib/json/value";
import { chat } from "@/lib/llm/dialects/chat/chat";
import type { Dialect, Draft, ReplyGuard } from "@/lib/llm/dialects/dialect";
import { messages } from "@/lib/llm/dialects/messages/messages";
import { responses } from "@/lib/llm/dialects/responses/responses";
import { asJson, type Target, words } from "../target";
import { exchanges } from "./model-exchanges";

const tokens =
  words(`system developer user assistant tool text thinking reasoning refusal message function custom
  tool_use tool_result function_call function_call_output output_text content_block_start content_block_stop
  message_stop response.completed response.output_item.done error { } [`);

const trim = (text: string) => text.trim();
const guard: ReplyGuard = {
  text: trim,
  answer: trim,
  stream: () => ({ push: trim, end: () => "" }),
  seal: () => "sealed",
  sawReasoning() {},
};

/** Does to a reply all that the pipeline may. */
function judge(drafts: Draft[] = []): void {
  for (const draft of drafts) {
    for (const call of draft.calls) call.write(call.read() ?? {});
    draft.withhold(draft.calls.slice(1), "Withheld.", false);
  }
}

function targetsOf(dialect: Dialect): Target[] {
  const { request, reply } = exchanges[dialect.name];
  const events: JsonObject[] = [];
  dialect.replay({}, structuredClone(reply), (event) => events.push(structuredClone(event)));

  function readRequest(text: string) {
    const body = objectOr(parseJson(text));
    for (const part of dialect.read(body, () => undefined).parts) {
      if (part.kind === "call") part.call.write(part.call.read() ?? {});
    }
    dialect.threads?.continued(body);
    dialect.instruct(body, "Be brief.");
    dialect.constrain(body, { name: "reply", schema: {} });
    dialect.withNote(dialect.withUsage?.(body) ?? body, "Try again.");
  }

  function readReply(text: string) {
    const body = objectOr(parseJson(text));
    const drafts = dialect.guardWhole(body, guard);
    dialect.usageOf(body);
    judge(drafts);
    if (drafts) dialect.replay({}, body, dialect.frame);
  }

  function readStream(text: string) {
    const relay = dialect.relay({}, guard, dialect.frame);
    for (const event of [objectOr(parseJson(text)).events].flat()) if (isJsonObject(event)) relay.push(event);
    relay.usage();
    const ending = relay.end(true);
    judge(ending?.drafts);
    ending?.finish();
  }

  return [
    { name: `${dialect.name}-request`, samples: asJson(request), tokens, read: readRequest },
    { name: `${dialect.name}-reply`, samples: asJson(reply), tokens, read: readReply },
    { name: `${dialect.name}-stream`, samples: asJson({ events }), tokens, read: readStream },
  ];
}

export const modelTargets = [chat, responses, messages].flatMap(targetsOf);
