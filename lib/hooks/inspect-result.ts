import { toGateCall } from "@/lib/catalog/coding/claude-code";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { settleClientCall } from "@/lib/gate/client/settle";
import { isSameJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { ResultEvent, Ruling, ToolUse } from "./hosts/host";
import { isMcpTool } from "./hosts/refusals";
import { reasonOf } from "./reply";
import { rewriteTexts } from "./result-texts";

const SECRETS_HIDDEN =
  "SECRETS_HIDDEN: Gatehouse replaced secrets in this result with masks. The source still holds the real values: edit around them, and never write a mask back.";
const SECRETS_SHOWN =
  "SECRETS_SHOWN: This output holds a secret. Do not repeat it, write it anywhere or send it on.";
const LEAK_WARNING =
  "Gatehouse found a secret in the output of a failed call. Hooks cannot change that, so the model sees it. Rotate it if it is real.";
const REPORT_STOPPED = "RESULT_BLOCKED: A subagent's report holds a secret, so Gatehouse did not pass it on.";

export async function inspectResult(context: Context, caller: Caller, event: ResultEvent): Promise<Ruling> {
  const { use, output, failed, remedy } = event;
  const { result, outputFrom } = translate(use, output);
  const inspected = await settleClientCall(context, caller, {
    entry: "hook",
    ...toGateCall(use.tool, use.input, use.workspace),
    reference: use.reference,
    result: failed ? { ...result, isError: true } : result,
    isIrreplaceable: remedy === "none",
  });
  if (!inspected.result) return { refusal: reasonOf(inspected) };

  const forModel = [...inspected.notices];
  const forUser: string[] = [];
  if (forModel.some((notice) => notice.startsWith("PLANTED_INSTRUCTIONS"))) {
    const trace = `${context.site.url}/traces/${inspected.id}`;
    forUser.push(`Gatehouse found planted instructions in a result of ${use.tool}: ${trace}`);
  }

  if (remedy === "none") {
    if (!inspected.inspection?.exposed?.secret) return { forModel, forUser };
    return { forModel: [...forModel, SECRETS_SHOWN], forUser: [...forUser, LEAK_WARNING] };
  }

  const shown = outputFrom(inspected.result);
  if (isSameJson(shown, output)) return { forModel, forUser };
  const hasSecrets = Boolean(inspected.inspection?.masked?.secret);
  if (remedy === "replace") {
    return { output: shown, forModel: hasSecrets ? [...forModel, SECRETS_HIDDEN] : forModel, forUser };
  }

  return hasSecrets ? { refusal: REPORT_STOPPED, forUser } : { forModel, forUser };
}

interface Translation {
  /** Shaped as an MCP tool result. */
  result: JsonObject;
  /** The host's shape again, with what inspection made of each text. */
  outputFrom(result: JsonObject): Json;
}

function translate({ tool, input }: ToolUse, output: Json): Translation {
  // No host checks the shape of these, and the names of their members tell what the values are.
  if (isMcpTool(tool) && isJsonObject(output)) {
    return Array.isArray(output.content)
      ? { result: output, outputFrom: (result) => result }
      : {
          result: { content: [], structuredContent: output },
          outputFrom: ({ structuredContent }) => structuredContent ?? null,
        };
  }

  // Results repeat paths, queries and new file contents, which the model wrote itself.
  const echoes = new Set(Object.values(input));
  const texts: JsonObject[] = [];
  const unreadable: JsonObject[] = [];
  rewriteTexts(output, {
    text(text) {
      if (!echoes.has(text)) texts.push({ type: "text", text });
      return text;
    },
    binary(data) {
      unreadable[0] = { type: "image", data: "", mimeType: "application/octet-stream" };
      return data;
    },
  });

  return {
    result: { content: [...texts, ...unreadable] },
    outputFrom({ content }) {
      const inspected = (content as Json[]).values();
      return rewriteTexts(output, {
        text: (text) => (echoes.has(text) ? text : String(objectOr(inspected.next().value).text)),
        binary: (data) => data,
      });
    },
  };
}
