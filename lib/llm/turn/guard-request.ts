import type { JsonObject } from "@/lib/json/value";
import type { Part, Place, ToolCall, ToolResult } from "../dialects/dialect";
import { textAt } from "../dialects/reading";
import type { Ingress, Origin } from "../guard/ingress";
import type { SeenResult } from "../tools/results";
import type { Tool, Toolbox } from "../tools/toolbox";

/** Replaces every text of a request by what the provider may read. */
export async function guardRequest(
  ingress: Ingress,
  parts: Part[],
  toolbox: Toolbox,
  results: Map<ToolResult, SeenResult> | undefined,
): Promise<void> {
  for (const part of parts) {
    if (part.kind === "call") await guardCall(ingress, part.call, originOf(toolbox.find(part.call.name)));
    else if (part.kind === "result") await guardResult(ingress, part.result, results?.get(part.result));
    else {
      const shown = ingress.text(part.kind, textAt(part.place));
      put(part.place, typeof shown === "string" ? shown : await shown);
    }
  }
}

async function guardCall(ingress: Ingress, call: ToolCall, origin: Origin | undefined): Promise<void> {
  const { spelled } = call;
  if (spelled && textAt(spelled))
    return put(spelled, await ingress.text("arguments", textAt(spelled), origin));

  const args = call.read();
  const shown = args && (await ingress.json("arguments", args, origin));
  if (shown !== args) call.write(shown as JsonObject);
}

async function guardResult(
  ingress: Ingress,
  { texts }: ToolResult,
  seen: SeenResult | undefined,
): Promise<void> {
  const { instead, notices = [] } = seen?.remarks ?? {};
  const origin = seen && originOf(seen.tool);
  const role = seen?.tool.judgedBy === "gate" ? "gate" : "tool";
  for (const place of texts) put(place, instead ?? (await ingress.text(role, textAt(place), origin)));
  const last = texts.at(-1);
  if (last && notices.length > 0) put(last, [textAt(last), ...notices].join("\n"));
}

function originOf({ known }: Tool): Origin | undefined {
  return known && { source: known.sourceName, tool: known.exposedName, content: known.content };
}

function put({ holder, key }: Place, text: string): void {
  holder[key] = text;
}
