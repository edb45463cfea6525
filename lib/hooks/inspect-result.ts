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

export async function inspectResult(context: Context, caller: Caller, event: ResultEvent): Promise<Ruling> {
  const { use, output, failed, isReplaceable } = event;
  const { result, outputFrom } = translate(use, output);
  const inspected = await settleClientCall(context, caller, {
    entry: "hook",
    ...toGateCall(use.tool, use.input, use.workspace),
    reference: use.reference,
    result: failed ? { ...result, isError: true } : result,
  });
  if (!inspected.result) return { refusal: reasonOf(inspected) };

  const shown = outputFrom(inspected.result);
  const isChanged = !isSameJson(shown, output);
  const hasSecrets = Boolean(inspected.inspection?.masked?.secret);
  const forModel = [...inspected.notices];
  const forUser = forModel.some((notice) => notice.startsWith("PLANTED_INSTRUCTIONS"))
    ? [
        `Gatehouse found planted instructions in a result of ${use.tool}: ${context.site.url}/traces/${inspected.id}`,
      ]
    : [];

  if (hasSecrets && isChanged) forModel.push(isReplaceable ? SECRETS_HIDDEN : SECRETS_SHOWN);
  if (hasSecrets && !isReplaceable) {
    forUser.push(
      `Gatehouse found a secret in output of ${use.tool} that hooks cannot change, so the model sees it. Rotate it if it is real.`,
    );
  }
  return { output: isChanged && isReplaceable ? shown : undefined, forModel, forUser };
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
